//! The connection to one worker. A message is a list of byte strings; it and each string follow
//! their length.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use crate::source::limits::OUTPUT_BYTES;

/// How long [`Channel::receive`] waits.
pub(super) const TICK: Duration = Duration::from_millis(50);
/// How long a worker may leave its input unread.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) type Message = Vec<Vec<u8>>;

/// A pair of sockets in place of pipes, since those can time out.
pub(super) struct Channel {
    stream: UnixStream,
    outgoing: Vec<u8>,
    incoming: Vec<u8>,
    chunk: Box<[u8]>,
}

impl Channel {
    /// Also returns the worker's end.
    pub(super) fn open() -> io::Result<(Self, UnixStream)> {
        let (stream, other) = UnixStream::pair()?;
        stream.set_read_timeout(Some(TICK))?;
        stream.set_write_timeout(Some(WRITE_TIMEOUT))?;
        let chunk = vec![0; 1 << 16].into();
        Ok((Self { stream, outgoing: Vec::new(), incoming: Vec::new(), chunk }, other))
    }

    /// Queues bytes that are not a message.
    pub(super) fn send_raw(&mut self, bytes: &[u8]) {
        self.outgoing.extend(bytes);
    }

    /// Queues a message, which leaves with the next [`Channel::receive`].
    pub(super) fn send(&mut self, fields: &[&[u8]]) {
        let length = |length: usize| (length as u32).to_be_bytes();
        self.outgoing.extend(length(fields.iter().map(|field| field.len() + 4).sum()));
        for field in fields {
            self.outgoing.extend(length(field.len()));
            self.outgoing.extend(*field);
        }
    }

    /// Returns the next message, or `None` if it is not complete yet. The worker is not trusted to make sense.
    pub(super) fn receive(&mut self) -> io::Result<Option<Message>> {
        self.stream.write_all(&self.outgoing)?;
        self.outgoing.clear();
        if split(&self.incoming).is_none() {
            match self.stream.read(&mut self.chunk) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(count) => self.incoming.extend(&self.chunk[..count]),
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Err(error) => return Err(error),
            }
        }
        let Some((mut body, rest)) = split(&self.incoming) else {
            return if self.incoming.len() > 2 * OUTPUT_BYTES {
                Err(ErrorKind::InvalidData.into())
            } else {
                Ok(None)
            };
        };
        let fields = std::iter::from_fn(|| {
            let field;
            (field, body) = split(body)?;
            Some(field.to_vec())
        });
        let message = fields.take(64).collect();
        self.incoming.drain(..self.incoming.len() - rest.len());
        Ok(Some(message))
    }
}

/// The bytes that a length announces, and what follows them.
fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u32::from_be_bytes(*length) as usize)
}
