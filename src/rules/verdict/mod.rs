//! Rules about a tool as a whole: whether it is meant to be cited, and whether that is proved.

pub mod gate;
pub mod source;
