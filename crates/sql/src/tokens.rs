//! From text to the tokens that mean something, as DuckDB would split it.

use hs_query::limits::{ITEMS, STATEMENTS};
use sqlparser::{
    dialect::DuckDbDialect,
    keywords::Keyword,
    tokenizer::{Location, Token, TokenWithSpan, Tokenizer, Word},
};

use crate::{Cause, Error, error::over_limit, limits};

/// One statement.
#[derive(Debug, Default)]
pub(crate) struct Tokens {
    /// Without spacing, comments or a semicolon.
    pub list: Vec<TokenWithSpan>,
    /// Their text, with one space wherever spacing or comments stood between two.
    pub line: String,
}

impl Tokens {
    /// Each statement, and at least one. What could make the parser slow or deep is refused here.
    pub fn of(sql: &str) -> Result<Vec<Self>, Error> {
        if sql.len() > limits::BYTES {
            return Err(over_limit("bytes", limits::BYTES).into());
        }
        let pieces = split(sql.strip_prefix('\u{feff}').unwrap_or(sql))?;
        let mut statements = Vec::new();
        for pieces in pieces.split(|(token, _)| token.token == Token::SemiColon) {
            let (mut tokens, mut is_spaced) = (Self::default(), false);
            for (token, text) in pieces {
                let is_spacing = matches!(token.token, Token::Whitespace(_));
                if !is_spacing {
                    tokens.line.extend((is_spaced && !tokens.list.is_empty()).then_some(' '));
                    tokens.push(token.clone(), text);
                }
                is_spaced = is_spacing;
            }
            if !tokens.list.is_empty() {
                tokens.free_names();
                check(&tokens.list)?;
                statements.push(tokens);
            }
        }
        match statements.len() {
            0 => Err(Error { cause: Cause::Syntax("it is empty".into()), place: None }),
            1..=STATEMENTS => Ok(statements),
            _ => Err(over_limit("statements", STATEMENTS).into()),
        }
    }

    /// The text of some statements, on one line.
    pub fn joined(statements: &[Self]) -> String {
        Vec::from_iter(statements.iter().map(|tokens| &*tokens.line)).join("; ")
    }

    /// The parser keeps more words for itself than DuckDB does. Where an operand starts, such a word
    /// is a name, unless it opens a call, a constant or a clause, or is the field of `EXTRACT`.
    fn free_names(&mut self) {
        use Keyword::*;
        for index in 1..self.list.len() {
            let (before, after) =
                (&self.list[index - 1].token, self.list.get(index + 1).map(|it| &it.token));
            let starts_operand = match before {
                Token::Word(word) => {
                    [SELECT, DISTINCT, BY, WHERE, HAVING, AND, OR, ON, WHEN, THEN, ELSE]
                        .contains(&word.keyword)
                }
                Token::RParen
                | Token::DoubleColon
                | Token::Number(..)
                | Token::SingleQuotedString(_) => false,
                _ => true,
            };
            let is_field = index >= 2 && keyword(&self.list[index - 2].token) == EXTRACT;
            let opens_more = after.is_some_and(|after| {
                matches!(after, Token::LParen | Token::Number(..) | Token::SingleQuotedString(_))
                    || [BY, SETS, WITH, WITHOUT].contains(&keyword(after))
            });
            if let Token::Word(word) = &mut self.list[index].token
                && starts_operand
                && !opens_more
                && !is_field
                && word.keyword != NoKeyword
                && !is_listed(&word.value, include_str!("reserved.txt"))
            {
                word.keyword = NoKeyword;
            }
        }
    }

    /// Whether the token that starts at this place comes after `AS`.
    pub fn follows_as(&self, place: Location) -> bool {
        let before = self.list.partition_point(|token| token.span.start < place);
        self.list[..before].last().is_some_and(|token| keyword(&token.token) == Keyword::AS)
    }

    fn push(&mut self, token: TokenWithSpan, text: &str) {
        self.line.push_str(text);
        // DuckDB lets `FILTER (` leave out its `WHERE`.
        if let [.., call, filter, bracket] = &self.list[..]
            && (&call.token, keyword(&filter.token), &bracket.token)
                == (&Token::RParen, Keyword::FILTER, &Token::LParen)
            && keyword(&token.token) != Keyword::WHERE
        {
            self.list.push(TokenWithSpan::new(Token::make_keyword("WHERE"), token.span));
        }
        // The parser does not know this operator. After `AS` or a table's name, it is a name.
        let after_table = self.list.last().is_some_and(|last| last.token == Token::Period);
        if text.eq_ignore_ascii_case("isnull") && !after_table && !self.follows_as(token.span.start)
        {
            let word = |word| TokenWithSpan::new(Token::make_keyword(word), token.span);
            self.list.extend(["IS", "NULL"].map(word));
        } else {
            self.list.push(token);
        }
    }
}

/// Every token, spacing too, with the text that it stands for.
fn split(text: &str) -> Result<Vec<(TokenWithSpan, &str)>, Error> {
    // The tokenizer ends a line, and so a comment, only at a line feed. It gets one in place of
    // each carriage return that has none, which moves no byte.
    let fed = Vec::from_iter(text.split("\r\n").map(|part| part.replace('\r', "\n"))).join("\r\n");
    let tokens = Tokenizer::new(&DuckDbDialect, &fed).tokenize_with_location();
    let tokens = tokens.map_err(|error| Error::at(error.location, Cause::Syntax(error.message)))?;

    let (mut characters, mut place) = (fed.char_indices(), Location::new(1, 1));
    let mut pieces = Vec::with_capacity(tokens.len());
    for mut token in tokens {
        let start = characters.offset();
        while place < token.span.end
            && let Some((_, character)) = characters.next()
        {
            place = match character {
                '\n' => Location::new(place.line + 1, 1),
                _ => Location::new(place.line, place.column + 1),
            };
        }
        let piece = &text[start..characters.offset()];
        // Between quotes, a carriage return is data.
        let unquoted = |quote: &str| piece[1..piece.len() - 1].replace(&quote.repeat(2), quote);
        match &mut token.token {
            _ if !piece.contains('\r') => {}
            Token::SingleQuotedString(value) => *value = unquoted("'"),
            Token::Word(Word { value, quote_style: Some('"'), .. }) => *value = unquoted("\""),
            _ => {}
        }
        pieces.push((token, piece));
    }
    Ok(pieces)
}

fn keyword(token: &Token) -> Keyword {
    if let Token::Word(word) = token { word.keyword } else { Keyword::NoKeyword }
}

/// Whether a list of words has this one, in any letter case.
pub(crate) fn is_listed(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

fn opens_filter(tokens: &[TokenWithSpan]) -> bool {
    matches!(tokens, [_, bracket, word, ..]
        if bracket.token == Token::LParen && keyword(&word.token) == Keyword::WHERE)
}

pub(crate) fn too_deep() -> hs_query::Error {
    over_limit("levels of nesting", limits::NESTING)
}

/// Refuses all but a query whose syntax tree is shallow.
fn check(tokens: &[TokenWithSpan]) -> Result<(), Error> {
    // For each open bracket: the chain that it interrupted, and the longest one before that.
    let (mut open, mut chain, mut longest) = (Vec::new(), 0, 0);
    let mut selects = 0;
    for (index, TokenWithSpan { token, span }) in tokens.iter().enumerate() {
        let refuse = |what| Err(Error::at(span.start, Cause::NotServed { what, part: None }));
        match (token, keyword(token)) {
            (_, word)
                if index == 0
                    && *token != Token::LParen
                    && ![Keyword::SELECT, Keyword::WITH, Keyword::FROM].contains(&word) =>
            {
                return refuse("a statement that does not start with SELECT");
            }
            // A run of these is as deep as it is long, whatever commas it has.
            (_, Keyword::UNION | Keyword::INTERSECT | Keyword::EXCEPT | Keyword::MINUS) => {
                selects += 1;
                if selects > ITEMS {
                    return Err(Error::at(
                        span.start,
                        over_limit("tables and subqueries in a statement", ITEMS),
                    ));
                }
            }
            // The parser would drop a `FILTER` that is followed by anything else.
            (_, Keyword::FILTER)
                if tokens[index - 1].token == Token::RParen && !opens_filter(&tokens[index..]) =>
            {
                return refuse("FILTER without (WHERE …)");
            }
            (Token::LBracket | Token::LBrace, _) => return refuse("a list or a structure"),
            (Token::LParen, _) | (_, Keyword::CASE) => {
                open.push((chain + 1, longest));
                (chain, longest) = (0, 0);
            }
            (Token::RParen, _) | (_, Keyword::END) => {
                let (interrupted, before) = open.pop().unwrap_or_default();
                (chain, longest) = (interrupted + longest.max(chain), before);
            }
            (Token::Comma, _) => (chain, longest) = (0, longest.max(chain)),
            (Token::Number(..) | Token::SingleQuotedString(_), _) => {}
            _ => chain += 1,
        }
        if open.len() > limits::NESTING {
            return Err(Error::at(span.start, too_deep()));
        }
        if chain > limits::CHAIN {
            let what = "words and operators in one expression";
            return Err(Error::at(span.start, over_limit(what, limits::CHAIN)));
        }
    }
    Ok(())
}
