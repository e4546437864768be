//! Reads the inputs, and reads them again whenever one of their files is saved.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use pellucid::glam::DVec3;
use pellucid::{Bounds, Demo, Error, LoadOptions, Loaded, RenderOptions, Renderer, Result, Scene, Warning};

use crate::{Message, Post, Viewer, spawn};

/// How long files must be left alone before they are read: saving one takes several steps.
const SETTLE: Duration = Duration::from_millis(60);

/// Loaded inputs, and what the window needs to know of them.
#[derive(Debug)]
pub(crate) struct Model {
    pub inputs: Vec<PathBuf>,
    pub loading: LoadOptions,
    pub scene: Scene,
    /// Every file that was read, by its canonical path.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// Holds the loaded environment and backdrop, and nothing else.
    pub pictures: RenderOptions,
    pub bounds: Bounds,
    pub triangles: u64,
    /// The name of the part that each listed pattern picks.
    pub names: HashMap<String, String>,
}

impl Model {
    pub fn load(renderer: &Renderer, viewer: &Viewer) -> Result<Self> {
        let Loaded { scene, warnings, mut files } = renderer.load_all(&viewer.inputs, &viewer.loading)?;
        let mut options = renderer.with_pictures(&scene, &viewer.options)?;
        files.extend(options.paths_mut().filter_map(|path| path.canonicalize().ok()));
        let RenderOptions { environment_map, backdrop_image, .. } = options;
        let parts = scene.parts(&RenderOptions::default())?;
        Ok(Self {
            inputs: viewer.inputs.clone(),
            loading: viewer.loading.clone(),
            files,
            warnings: warnings.iter().map(Warning::to_string).collect(),
            pictures: RenderOptions { environment_map, backdrop_image, ..RenderOptions::default() },
            bounds: Some(scene.bounds())
                .filter(|bounds| !bounds.is_empty())
                .unwrap_or(Bounds::around([-DVec3::ONE, DVec3::ONE])),
            triangles: scene.counts().triangles,
            names: parts.into_iter().map(|part| (part.pattern, part.name)).collect(),
            scene,
        })
    }

    pub fn has_particles(&self) -> bool {
        self.scene.nodes.iter().any(|node| node.generator.is_some())
    }

    /// Whether time changes it.
    pub fn moves(&self) -> bool {
        let moving = |node: &pellucid::Node| node.rig.spin != DVec3::ZERO || !node.rig.tracks.is_empty();
        self.has_particles() || !self.scene.clips.is_empty() || self.scene.nodes.iter().any(moving)
    }
}

/// The first input's name, and how many more there are.
pub(crate) fn title(inputs: &[PathBuf]) -> String {
    let first = inputs.first().and_then(|input| input.file_name()).unwrap_or_default().to_string_lossy();
    if inputs.len() > 1 { format!("{first} and {} more", inputs.len() - 1) } else { first.into() }
}

/// An input's absolute path with its folder canonical and its own name kept, as it may be a link. A demo has none.
pub(crate) fn located(input: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(input).ok().filter(|_| Demo::from_input(input).is_none())?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

enum Request {
    Open(Vec<PathBuf>),
    Changed(Vec<PathBuf>),
    Stop,
}

/// The handle of the loading thread.
pub(crate) struct Loader(Sender<Request>);

impl Loader {
    pub fn start(viewer: Viewer, post: Post) -> Result<Self> {
        let (sender, requests) = channel();
        let (renderer, changes) = (Renderer::for_options(&viewer.options)?, sender.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
            // Our own reading must not count.
            Ok(event)
                if !event.kind.is_access() || event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write)) =>
            {
                drop(changes.send(Request::Changed(event.paths)));
            }
            _ => {}
        });
        let watch = Watch { watcher, files: HashSet::new(), folders: HashSet::new(), complaints: String::new() };
        spawn("loader", move || serve(viewer, &renderer, watch, &requests, &post))?;
        Ok(Self(sender))
    }

    /// Shows other inputs, if they can be loaded.
    pub fn open(&self, inputs: Vec<PathBuf>) {
        drop(self.0.send(Request::Open(inputs)));
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        drop(self.0.send(Request::Stop));
    }
}

fn serve(mut shown: Viewer, renderer: &Renderer, mut watch: Watch, requests: &Receiver<Request>, post: &Post) {
    let mut wanted = Some(shown.clone());
    while let Some(viewer) = wanted {
        post(Message::Loading);
        // Before reading, so that a save in the meantime is not missed.
        drop(watch.add(viewer.inputs.iter().filter_map(|input| located(input))));
        let mut loaded = Model::load(renderer, &viewer);
        match &mut loaded {
            Ok(model) => {
                watch.files = viewer.inputs.iter().filter_map(|input| located(input)).collect();
                if let Err(cause) = watch.add(model.files.clone()) {
                    model.warnings.push(format!("saving a file will not reload it: {cause}"));
                }
                (watch.complaints, shown) = (model.warnings.join("\n").to_lowercase(), viewer);
            }
            Err(error) => {
                if let Error::File(error) = error {
                    drop(watch.add(error.file.canonicalize()));
                }
                watch.complaints = error.to_string().to_lowercase();
            }
        }
        post(Message::Loaded(loaded.map(Arc::new)));
        wanted = next(&shown, &watch, requests);
    }
}

/// Waits until there is something to load, or gives `None` once the window has closed.
fn next(shown: &Viewer, watch: &Watch, requests: &Receiver<Request>) -> Option<Viewer> {
    let mut due: Option<Instant> = None;
    loop {
        let wait = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
        match requests.recv_timeout(wait) {
            Ok(Request::Open(inputs)) => {
                let loading = LoadOptions { root: shown.loading.root.clone(), ..LoadOptions::default() };
                return Some(Viewer { inputs, loading, options: shown.options.clone() });
            }
            Ok(Request::Changed(paths)) if paths.iter().any(|path| watch.concerns(path)) => {
                due = Some(Instant::now() + SETTLE);
            }
            Ok(Request::Changed(_)) => {}
            Ok(Request::Stop) => return None,
            Err(_) => return Some(shown.clone()),
        }
    }
}

/// Watches folders rather than files, because editors replace files.
struct Watch {
    watcher: notify::Result<RecommendedWatcher>,
    files: HashSet<PathBuf>,
    folders: HashSet<PathBuf>,
    /// The last error or warnings in lower case. They name the files that were missing.
    complaints: String,
}

impl Watch {
    fn add(&mut self, files: impl IntoIterator<Item = PathBuf>) -> Result<(), String> {
        let watcher = self.watcher.as_mut().map_err(|error| error.to_string())?;
        self.files.extend(files);
        let folders: HashSet<_> = self.files.iter().filter_map(|file| file.parent()).map(Path::to_owned).collect();
        self.folders.difference(&folders).for_each(|folder| drop(watcher.unwatch(folder)));
        self.folders = folders;
        // Each time anew: a folder that was deleted and made again has lost its watch.
        let watched = self.folders.iter().map(|folder| watcher.watch(folder, RecursiveMode::NonRecursive));
        watched.fold(Ok(()), Result::and).map_err(|error| error.to_string())
    }

    fn concerns(&self, path: &Path) -> bool {
        let name = path.extension().and(path.file_name()).map(|name| name.to_string_lossy().to_lowercase());
        self.files.contains(path) || name.is_some_and(|name| self.complaints.contains(&name))
    }
}
