//! Video, by piping raw frames to an installed ffmpeg.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::{Failure, Picture};

/// Players want even sides, so an odd one repeats its last pixels. They also want 4:2:0, in colours that are named.
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,fillborders=right={right}:bottom={bottom}:mode=smear,\
                       scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p";
const ENCODING: &str = "-crf 17 -preset veryfast -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 \
                        -color_range tv -movflags +faststart -f mp4";

pub(super) struct Mp4Writer {
    ffmpeg: Child,
    /// A file, unlike a pipe, never fills up and stalls ffmpeg.
    messages: File,
}

impl Mp4Writer {
    pub fn new(path: &Path, [width, height]: [u32; 2], fps: f64) -> Result<Self, Failure> {
        let messages = tempfile::tempfile_in(crate::source::folder_of(path))?;
        let input = format!("-v error -y -f rawvideo -pix_fmt rgb24 -s {width}x{height} -framerate {fps} -i pipe:0");
        let filters =
            FILTERS.replace("{right}", &(width % 2).to_string()).replace("{bottom}", &(height % 2).to_string());
        // With the prefix, no path reads as an option or another protocol.
        let output = OsString::from_iter(["file:".as_ref(), path.as_os_str()]);
        let mut command = Command::new("ffmpeg");
        command.args(input.split(' ')).args(["-vf", &filters]).args(ENCODING.split(' ')).arg(output);
        match command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(messages.try_clone()?).spawn() {
            Ok(ffmpeg) => Ok(Self { ffmpeg, messages }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err("MP4 needs ffmpeg, which is not on the PATH; install it, or write .gif or .apng".into())
            }
            Err(error) => Err(format!("ffmpeg cannot be started: {error}").into()),
        }
    }

    pub fn push(&mut self, picture: Picture<'_>) -> Result<(), Failure> {
        let pipe = self.ffmpeg.stdin.as_mut().ok_or("ffmpeg has ended")?;
        pipe.write_all(picture.rgb8().as_flattened()).or_else(|error| self.wait().and(Err(error.into())))
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.wait()
    }

    /// Closes the pipe, and gives ffmpeg's own words if it failed.
    fn wait(&mut self) -> Result<(), Failure> {
        let status = self.ffmpeg.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut messages = Vec::new();
        self.messages.rewind()?;
        (&self.messages).take(2000).read_to_end(&mut messages)?;
        Err(format!("ffmpeg failed ({status}): {}", String::from_utf8_lossy(&messages).trim()).into())
    }
}

impl Drop for Mp4Writer {
    fn drop(&mut self) {
        // Both fail only if ffmpeg is already gone.
        let _ = self.ffmpeg.kill();
        let _ = self.ffmpeg.wait();
    }
}
