//! How the function of a response was chosen.

pub enum Choice {
    Flag,
    Request,
    /// citecheck made the call, or the sample.
    Own,
    FileName,
    Only,
    /// It holds the names of the other candidates, if they would give another result.
    BestFit(Vec<String>),
    /// It holds the other plugins that have a function of this name, and would give another result.
    BestNamesake(Vec<String>),
    /// No function is declared.
    Discovery,
}

impl Choice {
    pub fn is_guess(&self) -> bool {
        matches!(self, Self::BestFit(_) | Self::BestNamesake(_))
    }
}
