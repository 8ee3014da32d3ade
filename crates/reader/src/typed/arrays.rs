//! Arrow's types: what each holds, and the [`Value`] in each row of an array.

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrowPrimitiveType};
use arrow_schema::{DataType, Field, TimeUnit};

use super::value::{DAY, SECOND, Value};
use crate::columns::Type;
use crate::number::{Decimal, Mark};

/// The type of the values, whether or not a dictionary stands between them and the rows.
pub fn plain(stored: &DataType) -> &DataType {
    match stored {
        DataType::Dictionary(_, values) => plain(values),
        other => other,
    }
}

/// What the column holds, or else the name of a type that cannot be signed.
pub fn type_of(field: &Field) -> Result<Type, String> {
    let stored = plain(field.data_type());
    // An extension gives numbers another meaning: a pandas period is a count of months or weeks.
    if let Some(extension) = field.extension_type_name().filter(|_| !stored.is_string()) {
        return Err(hs_text::quoted(extension));
    }
    match stored {
        DataType::Null => Ok(Type::Nulls),
        DataType::Boolean => Ok(Type::Booleans),
        DataType::Date32 | DataType::Date64 | DataType::Timestamp(..) => Ok(Type::Dates),
        DataType::Time32(_) | DataType::Time64(_) => Ok(Type::HiddenLabels),
        _ if stored.is_string() => Ok(Type::HiddenLabels),
        _ if stored.is_numeric() => Ok(Type::Numbers),
        // Without the fields of a nested type, which may be many.
        _ => Err(stored.to_string().chars().take_while(char::is_ascii_alphanumeric).collect()),
    }
}

/// The value in a row.
pub type Values<'a> = Box<dyn Fn(usize) -> Value<'a> + 'a>;

/// Nothing, if [`type_of`] refuses the array's type.
pub fn values(array: &dyn Array) -> Option<Values<'_>> {
    let present = present_values(array)?;
    let Some(nulls) = array.nulls() else { return Some(present) };
    Some(Box::new(move |row| if nulls.is_null(row) { Value::Null } else { present(row) }))
}

fn present_values(array: &dyn Array) -> Option<Values<'_>> {
    use TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
    const MILLI: i128 = SECOND / 1_000;
    const MICRO: i128 = SECOND / 1_000_000;

    Some(match *array.data_type() {
        DataType::Null => Box::new(|_| Value::Null),
        DataType::Boolean => {
            let truths = array.as_boolean_opt()?;
            Box::new(|row| Value::Boolean(truths.value(row)))
        }
        DataType::Int8 => each::<Int8Type>(array, Value::whole)?,
        DataType::Int16 => each::<Int16Type>(array, Value::whole)?,
        DataType::Int32 => each::<Int32Type>(array, Value::whole)?,
        DataType::Int64 => each::<Int64Type>(array, Value::whole)?,
        DataType::UInt8 => each::<UInt8Type>(array, Value::whole)?,
        DataType::UInt16 => each::<UInt16Type>(array, Value::whole)?,
        DataType::UInt32 => each::<UInt32Type>(array, Value::whole)?,
        DataType::UInt64 => each::<UInt64Type>(array, Value::whole)?,
        DataType::Float16 => each::<Float16Type>(array, half_float)?,
        DataType::Float32 => each::<Float32Type>(array, Value::float)?,
        DataType::Float64 => each::<Float64Type>(array, Value::float)?,
        DataType::Decimal32(_, scale) => {
            each::<Decimal32Type>(array, move |it| decimal(it, scale))?
        }
        DataType::Decimal64(_, scale) => {
            each::<Decimal64Type>(array, move |it| decimal(it, scale))?
        }
        DataType::Decimal128(_, scale) => {
            each::<Decimal128Type>(array, move |it| decimal(it, scale))?
        }
        DataType::Decimal256(_, scale) => {
            each::<Decimal256Type>(array, move |it| wide_decimal(&it.to_string(), scale))?
        }
        DataType::Date32 => counting::<Date32Type>(array, DAY, Value::Date)?,
        DataType::Date64 => each::<Date64Type>(array, |milliseconds| {
            Value::Date((i128::from(milliseconds) * MILLI).div_euclid(DAY) * DAY)
        })?,
        DataType::Timestamp(unit, _) => match unit {
            Second => counting::<TimestampSecondType>(array, SECOND, Value::DateTime)?,
            Millisecond => counting::<TimestampMillisecondType>(array, MILLI, Value::DateTime)?,
            Microsecond => counting::<TimestampMicrosecondType>(array, MICRO, Value::DateTime)?,
            Nanosecond => counting::<TimestampNanosecondType>(array, 1, Value::DateTime)?,
        },
        DataType::Time32(unit) | DataType::Time64(unit) => match unit {
            Second => counting::<Time32SecondType>(array, SECOND, Value::Clock)?,
            Millisecond => counting::<Time32MillisecondType>(array, MILLI, Value::Clock)?,
            Microsecond => counting::<Time64MicrosecondType>(array, MICRO, Value::Clock)?,
            Nanosecond => counting::<Time64NanosecondType>(array, 1, Value::Clock)?,
        },
        DataType::Utf8 => {
            let texts = array.as_string_opt::<i32>()?;
            Box::new(|row| Value::Text(texts.value(row)))
        }
        DataType::LargeUtf8 => {
            let texts = array.as_string_opt::<i64>()?;
            Box::new(|row| Value::Text(texts.value(row)))
        }
        DataType::Utf8View => {
            let texts = array.as_string_view_opt()?;
            Box::new(|row| Value::Text(texts.value(row)))
        }
        DataType::Dictionary(..) => {
            let dictionary = array.as_any_dictionary_opt()?;
            if dictionary.values().is_empty() {
                return Some(Box::new(|_| Value::Null));
            }
            let (keys, entries) = (dictionary.normalized_keys(), values(dictionary.values())?);
            Box::new(move |row| entries(keys[row]))
        }
        _ => return None,
    })
}

fn each<'a, T: ArrowPrimitiveType>(
    array: &'a dyn Array,
    convert: impl Fn(T::Native) -> Value<'static> + 'a,
) -> Option<Values<'a>> {
    let natives: &[T::Native] = array.as_primitive_opt::<T>()?.values();
    Some(Box::new(move |row| convert(natives[row])))
}

/// For an array that counts in a `unit` of so many nanoseconds.
fn counting<T: ArrowPrimitiveType<Native: Into<i128>>>(
    array: &dyn Array,
    unit: i128,
    value: fn(i128) -> Value<'static>,
) -> Option<Values<'_>> {
    each::<T>(array, move |count| value(count.into() * unit))
}

fn decimal(digits: impl Into<i128>, scale: i8) -> Value<'static> {
    Value::Number(Decimal::new(digits.into(), -i32::from(scale)), scale.max(0) as u32)
}

/// Zeros at the end may be all that keeps the digits from fitting 128 bits.
fn wide_decimal(digits: &str, scale: i8) -> Value<'static> {
    let significant = if digits == "0" { digits } else { digits.trim_end_matches('0') };
    let exponent = (digits.len() - significant.len()) as i32 - i32::from(scale);
    let text = format!("{significant}e{exponent}");
    match Decimal::parse(&text, Mark::Point) {
        Some(number) => Value::Number(number, scale.max(0) as u32),
        None => Value::Oversized(text.parse().unwrap_or(f64::INFINITY)),
    }
}

type Half = <Float16Type as ArrowPrimitiveType>::Native;

/// Five digits tell any two half floats apart.
fn half_float(half: Half) -> Value<'static> {
    let exact = half.to_f64();
    let mut shorter = (0..5).filter_map(|places| format!("{exact:.places$e}").parse().ok());
    Value::float(shorter.find(|near: &f64| Half::from_f64(*near) == half).unwrap_or(exact))
}
