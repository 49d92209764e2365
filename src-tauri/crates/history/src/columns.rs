use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Error, Result, Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A value stored as JSON text.
pub(crate) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, assign: Assign) -> Result<()> {
        let text = serde_json::to_string(&self.0).map_err(|error| Error::ToSqlConversionFailure(error.into()))?;
        assign.assign_transient_text(text)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Json).map_err(FromSqlError::other)
    }
}

pub(crate) fn json<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T> {
    row.get(column).map(|Json(value)| value)
}

/// SQLite's integers are signed. Times and event numbers fit either way.
pub(crate) fn unsigned(row: &Row, column: &str) -> Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}
