//! An open adapter, its compiled shaders, and the first thing that went wrong on it.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use crate::stages::Pipelines;
use crate::{Error, Result};

/// An open GPU. Clones share it and its compiled shaders.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) limits: wgpu::Limits,
    pub(crate) pipelines: Arc<Pipelines>,
    info: wgpu::AdapterInfo,
    /// wgpu reports faults by callback, and whatever follows the first is only its echo.
    fault: Arc<OnceLock<Error>>,
}

impl fmt::Debug for Gpu {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Gpu").field(&self.name()).finish()
    }
}

impl Gpu {
    /// Loads the drivers, and opens the most powerful adapter that `WGPU_BACKEND` and `WGPU_POWER_PREF` allow.
    pub fn open() -> Result<Self> {
        let settings = wgpu::InstanceDescriptor {
            // Our own shaders write the indirect arguments, and checking them would cost a dispatch each.
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(settings.with_env());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let wanted = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted)).map_err(|_| Error::NoAdapter)?;
        let limits = adapter.limits();
        let wanted = wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wanted)).map_err(|error| Error::Refused(error.to_string()))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.into()))));
        device.set_device_lost_callback(move |reason, message| {
            drop(on_loss.set(Error::Lost(if message.is_empty() { format!("{reason:?}") } else { message })));
        });
        Ok(Self { device, queue, limits, pipelines: Arc::default(), info: adapter.get_info(), fault })
    }

    /// The adapter and the interface to it, such as `Apple M2 (Metal)`.
    pub fn name(&self) -> String {
        let emulated = if self.is_emulated() { ", emulated on the CPU" } else { "" };
        format!("{} ({:?}{emulated})", self.info.name, self.info.backend)
    }

    /// Whether the driver is software that only plays a GPU.
    pub fn is_emulated(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// The device and its queue, for other work on the same adapter.
    pub fn handles(&self) -> (&wgpu::Device, &wgpu::Queue) {
        (&self.device, &self.queue)
    }

    /// Fails once anything has gone wrong on the device. It must then be opened again.
    pub fn check(&self) -> Result<()> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// The most bytes that a shader can reach in one buffer.
    pub(crate) fn largest_buffer(&self) -> u64 {
        self.limits.max_storage_buffer_binding_size.min(self.limits.max_buffer_size).min(u32::MAX.into()) & !15
    }

    /// Waits for a submission, or without one for all of them.
    pub(crate) fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.check()?;
        // wgpu panics if the device is lost during the wait.
        let poll = AssertUnwindSafe(|| self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }));
        match catch_unwind(poll) {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => drop(self.fault.set(Error::Lost(error.to_string()))),
            Err(_) => drop(self.fault.set(Error::Lost("the driver did not answer".into()))),
        }
        self.check()
    }
}
