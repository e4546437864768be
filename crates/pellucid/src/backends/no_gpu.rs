//! In place of `gpu.rs` in a build without that feature: no GPU can be opened.

use pellucid_core::Stage;
use pellucid_frame::{Frame, Surfaces};

use super::Adapter;
use crate::{Error, Result};

#[derive(Debug, Default)]
pub struct Driver {}

impl Driver {
    pub fn sibling(&self) -> Self {
        Self {}
    }

    pub fn open(&self, _: Option<OpenGpu>) -> Result<OpenGpu> {
        Err(Error::option("backend", "this build has no GPU back end; use cpu"))
    }
}

#[derive(Debug)]
pub enum OpenGpu {}

impl OpenGpu {
    pub fn adapter(&self) -> Adapter {
        match *self {}
    }

    pub fn render(&mut self, _: &Frame, _: &mut [[u8; 4]]) -> Result<()> {
        match *self {}
    }

    pub fn render_in_turn(&mut self, _: &Stage, _: u32, _: &mut [[u8; 4]]) -> Result<()> {
        match *self {}
    }

    pub fn render_linear(&mut self, _: &Frame, _: &mut [[f32; 4]]) -> Result<()> {
        match *self {}
    }

    pub fn surfaces(&mut self, _: &Frame, _: f32) -> Result<Surfaces> {
        match *self {}
    }
}
