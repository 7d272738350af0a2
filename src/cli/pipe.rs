//! Whether something was piped in, and whether the output is still read. The first is found out
//! without reading, which would take the data from whatever runs next.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pipe {
    /// Standard input is not a pipe, or one that was closed with nothing in it.
    None,
    /// It is open, and its writer may be slow or may never write.
    Waiting,
    #[cfg(unix)]
    Filled,
}

#[cfg(unix)]
pub fn state() -> Pipe {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::FileType;

    let input = std::io::stdin();
    let kind = rustix::fs::fstat(&input).map(|status| FileType::from_raw_mode(status.st_mode));
    if !matches!(kind, Ok(FileType::Fifo | FileType::Socket | FileType::RegularFile)) {
        return Pipe::None;
    }
    if rustix::io::ioctl_fionread(&input).is_ok_and(|bytes| bytes > 0) {
        return Pipe::Filled;
    }
    // With nothing to read, only the end of the input is an event.
    let mut watched = [PollFd::new(&input, PollFlags::IN)];
    let is_open =
        kind == Ok(FileType::Fifo) && poll(&mut watched, Some(&Timespec::default())) == Ok(0);
    if is_open { Pipe::Waiting } else { Pipe::None }
}

#[cfg(windows)]
pub fn state() -> Pipe {
    let kind = winapi_util::file::typ(winapi_util::HandleRef::stdin());
    if kind.is_ok_and(|kind| kind.is_pipe()) { Pipe::Waiting } else { Pipe::None }
}

#[cfg(unix)]
pub fn has_the_reader_left() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let output = std::io::stdout();
    let mut watched = [PollFd::new(&output, PollFlags::OUT)];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Windows tells that only to a write, and a reader may take an empty one for the end.
#[cfg(windows)]
pub fn has_the_reader_left() -> bool {
    false
}
