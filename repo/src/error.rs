//! What can go wrong, in Helm's words wherever other tools read them.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its text holds the whole chain of causes and never a credential.
///
/// No variant has a `source`: a caller that ends quietly on a broken pipe must not mistake a socket for its output.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A server answered, but not with success.
    #[error("failed to fetch {url} : {status} {reason}")]
    Status { url: String, status: u16, reason: String },
    /// A server could not be reached, or stopped answering.
    #[error("failed to fetch {url} : {cause}")]
    Network { url: String, cause: String },
    /// A download is not what its index or manifest promised.
    #[error("digest mismatch for {subject}: expected {expected}, got {found}")]
    Digest { subject: String, expected: String, found: String },
    /// An address has a scheme such as `s3`, which only one of Helm's plugins can serve.
    #[error("could not find protocol handler for: {0}")]
    Scheme(String),
    /// A reference names no repository, or one that was never added. It may be a mistyped path.
    #[error("{0}")]
    NoRepository(String),
    /// A local file could not be read or written.
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    /// A chart could not be loaded.
    #[error("{0}")]
    Chart(whelm_helm::Error),
    /// A reference, a file's content or a server's answer makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// Another failure, with what was being done.
    #[error("{task}: {cause}")]
    During { task: String, cause: Box<Error> },
}

impl From<whelm_helm::Error> for Error {
    fn from(cause: whelm_helm::Error) -> Self {
        Self::Chart(cause)
    }
}

impl Error {
    pub(crate) fn during(self, task: impl Display) -> Self {
        Self::During { task: task.to_string(), cause: Box::new(self) }
    }

    pub(crate) fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { action, path: path.to_owned(), cause }
    }

    /// The scheme that a plugin would have to serve, if that is what is missing.
    pub fn foreign_scheme(&self) -> Option<&str> {
        match self {
            Self::Scheme(scheme) => Some(scheme),
            Self::During { cause, .. } => cause.foreign_scheme(),
            _ => None,
        }
    }

    pub(crate) fn is_not_found(&self) -> bool {
        matches!(self, Self::Status { status: 404, .. })
    }
}

/// Formats an [`Error::Invalid`].
macro_rules! invalid {
    ($($message:tt)*) => { $crate::error::Error::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;
