//! BOSH DNS names.

pub struct GroupAddress;

/// The criteria of `link.address`.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
pub struct Query {
    pub azs: Vec<String>,
    pub status: Option<String>,
    pub initial_health_check: Option<String>,
    /// The id of one instance.
    pub uuid: Option<String>,
}

impl GroupAddress {
    pub fn encode(&self, _query: &Query) -> Result<Option<String>, String> {
        Ok(None)
    }
}
