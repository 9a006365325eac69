//! Model formats. Each reader only translates text into a draft; the model's validator checks it.

pub(crate) mod tml;
pub(crate) mod xml;
