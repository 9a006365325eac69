//! Runs the program in a scratch folder, where it finds the example models.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;

const RUNS: usize = 3;

pub struct Program(TempDir);

/// What a run wrote in the text format.
#[derive(Default)]
pub struct Output {
    pub bytes: f64,
    pub steps: f64,
    /// The most memory that it held, where the system tells.
    pub megabytes: Option<f64>,
}

impl Program {
    pub fn new() -> Self {
        Self(TempDir::new().expect("a scratch folder"))
    }

    pub fn write(&self, name: &str, content: &str) {
        std::fs::write(self.0.path().join(name), content).expect("a scratch file");
    }

    /// The median wall time of the whole process, with its output thrown away.
    pub fn seconds(&self, arguments: &str) -> f64 {
        let mut times = [(); RUNS].map(|()| {
            let start = Instant::now();
            let status =
                self.command(arguments).stdout(Stdio::null()).status().expect("mbt starts");
            assert!(status.success(), "mbt {arguments}: {status}");
            start.elapsed().as_secs_f64()
        });
        times.sort_by(f64::total_cmp);
        times[RUNS / 2]
    }

    pub fn output(&self, arguments: &str) -> Output {
        let mut child = self.command(arguments).stdout(Stdio::piped()).spawn().expect("mbt starts");
        let mut reader = BufReader::with_capacity(1 << 16, child.stdout.take().expect("a pipe"));
        let (mut output, mut next_look) = (Output::default(), 0.0);
        while let chunk @ [_, ..] = reader.fill_buf().expect("the pipe can be read") {
            let length = chunk.len();
            // No name in the benchmark's models has a bracket.
            output.steps += memchr::memchr_iter(b'[', chunk).count() as f64;
            output.bytes += length as f64;
            reader.consume(length);
            if output.bytes > next_look {
                output.megabytes = peak_megabytes(child.id()).or(output.megabytes);
                next_look += 1e7;
            }
        }
        assert!(child.wait().expect("mbt ends").success(), "mbt {arguments}");
        output
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mbt"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).stderr(Stdio::null());
        command.env("MODELPATH", Path::new(env!("CARGO_MANIFEST_DIR")).join("models"));
        command
    }
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kilobytes.trim_end_matches("kB").trim().parse::<f64>().ok()? * 1024.0 / 1e6)
}
