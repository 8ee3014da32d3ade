//! From text to the tokens that mean something, as DuckDB would split it.

use sqlparser::{
    dialect::DuckDbDialect,
    keywords::Keyword,
    tokenizer::{Location, Token, TokenWithSpan, Tokenizer, Word},
};

use crate::{Cause, Error, error::over_limit, limits};

#[derive(Debug, Default)]
pub(crate) struct Tokens {
    /// Without spacing, comments or a closing semicolon.
    pub list: Vec<TokenWithSpan>,
    /// Their text, with one space wherever spacing or comments stood between two.
    pub line: String,
}

impl Tokens {
    /// What could make the parser slow or deep is refused here.
    pub fn of(sql: &str) -> Result<Self, Error> {
        if sql.len() > limits::BYTES {
            return Err(over_limit("bytes", limits::BYTES).into());
        }
        let mut pieces = split(sql.strip_prefix('\u{feff}').unwrap_or(sql))?;
        let is_trailing = |token: &Token| matches!(token, Token::Whitespace(_) | Token::SemiColon);
        while pieces.pop_if(|(token, _)| is_trailing(&token.token)).is_some() {}

        let mut tokens = Self::default();
        for (token, text) in pieces {
            if !matches!(token.token, Token::Whitespace(_)) {
                tokens.push(token, text);
            } else if !tokens.line.is_empty() && !tokens.line.ends_with(' ') {
                tokens.line.push(' ');
            }
        }
        check(&tokens.list)?;
        Ok(tokens)
    }

    /// Whether the token that starts at this place comes after `AS`.
    pub fn follows_as(&self, place: Location) -> bool {
        let before = self.list.partition_point(|token| token.span.start < place);
        self.list[..before].last().is_some_and(|token| keyword(&token.token) == Keyword::AS)
    }

    fn push(&mut self, token: TokenWithSpan, text: &str) {
        self.line.push_str(text);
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

fn opens_filter(tokens: &[TokenWithSpan]) -> bool {
    matches!(tokens, [_, bracket, word, ..]
        if bracket.token == Token::LParen && keyword(&word.token) == Keyword::WHERE)
}

pub(crate) fn too_deep() -> hs_query::Error {
    over_limit("levels of nesting", limits::NESTING)
}

/// Refuses all but one `SELECT` whose syntax tree is shallow.
fn check(tokens: &[TokenWithSpan]) -> Result<(), Error> {
    if tokens.is_empty() {
        return Err(Error { cause: Cause::Syntax("it is empty".into()), place: None });
    }

    // For each open bracket: the chain that it interrupted, and the longest one before that.
    let (mut open, mut chain, mut longest) = (Vec::new(), 0, 0);
    for (index, TokenWithSpan { token, span }) in tokens.iter().enumerate() {
        let refuse = |what| Err(Error::at(span.start, Cause::NotServed { what, part: None }));
        match (token, keyword(token)) {
            (_, Keyword::SELECT) if index == 0 => {}
            (_, Keyword::WITH) if index == 0 => return refuse("WITH"),
            _ if index == 0 => return refuse("a statement that does not start with SELECT"),
            (Token::SemiColon, _) => return refuse("a second statement"),
            (_, Keyword::SELECT) => return refuse("a subquery"),
            (_, Keyword::UNION | Keyword::INTERSECT | Keyword::EXCEPT) => {
                return refuse("a set operation, such as UNION,");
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
