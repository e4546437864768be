//! From a scene file, and the files that it names, to a scene.

mod camera;
mod editor;
mod emitter;
mod geometry;
mod light;
mod motion;
mod piece;
mod style;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use pellucid_core::{Node, Scene};
use pellucid_io::{ImageRequest, Source};

pub use self::editor::{Content, Editor, Keys, Kind};
use self::geometry::Shapes;
use self::piece::{Included, Piece, Size};
use self::style::Pictures;
use crate::fault::{At, Built, Fault, each, ensure};
use crate::format::{Emitter, Look, Members, Object, Place, SceneFile, Table, VERSION};
use crate::{Demo, text};

/// How deep groups and included files may go, together.
const MAX_DEPTH: usize = 64;
/// The most inputs, with those that they have in turn.
const MAX_INPUTS: usize = 4096;

/// Where a scene file's references lead.
#[derive(Clone, Copy)]
pub(crate) struct Files<'a> {
    pub source: &'a Source,
    /// A built-in scene's files, by name.
    pub embedded: &'static [(&'static str, &'static [u8])],
}

/// A model, scene file or built-in scene that a scene file names.
struct Named {
    source: Source,
    embedded: &'static [(&'static str, &'static [u8])],
    /// The same however it is named.
    identity: PathBuf,
    is_scene_file: bool,
}

impl Files<'_> {
    fn named(self, reference: &str) -> Built<Named> {
        let demo = Demo::from_input(Path::new(reference)).transpose().map_err(|error| Fault::new(error.cause))?;
        let (source, embedded) = match demo {
            Some(demo) => (demo.source().map_err(Fault::Elsewhere)?, demo.textures),
            None => (self.open(reference)?, self.embedded),
        };
        let identity = source.path().canonicalize().unwrap_or_else(|_| source.path().to_owned());
        Ok(Named { is_scene_file: demo.is_some() || source.extension() == "toml", source, embedded, identity })
    }

    fn embedded(self, reference: &str) -> Option<&'static [u8]> {
        self.embedded.iter().find(|(name, _)| *name == reference).map(|(_, bytes)| *bytes)
    }

    fn image(self, path: &str, color_key: Option<[u8; 3]>) -> ImageRequest<'_> {
        let request =
            self.embedded(path).map_or(ImageRequest::reference(path), |bytes| ImageRequest::embedded(path, bytes));
        ImageRequest { color_key, ..request }
    }

    fn open(self, reference: &str) -> Built<Source> {
        let opened = match self.embedded(reference) {
            Some(bytes) => Source::from_bytes(reference, bytes, self.source.options()),
            None => self.source.open_reference(reference),
        };
        opened.map_err(|error| Fault::of_reference(error, self.source))
    }
}

pub(crate) fn scene(file: &SceneFile, files: Files<'_>) -> Built<Scene> {
    Builder::default().scene(file, files)
}

#[derive(Default)]
struct Builder {
    shapes: Shapes,
    /// By canonical path. A file that is still being built has nothing yet.
    included: HashMap<PathBuf, Option<Rc<Included>>>,
    /// Every input so far. None may come twice, so they can neither loop nor multiply.
    inputs: HashSet<PathBuf>,
    depth: usize,
}

/// What the tables of one file have in common.
struct Context<'a> {
    files: Files<'a>,
    pictures: Pictures<'a>,
}

impl Builder {
    fn scene(&mut self, file: &SceneFile, files: Files<'_>) -> Built<Scene> {
        let mut scene = Scene { options: file.render.as_deref().cloned().unwrap_or_default(), ..Scene::default() };
        camera::check(&scene.options).at("render")?;
        for path in scene.options.paths_mut() {
            *path = files.open(&path.to_string_lossy()).at("render")?.path().to_owned();
        }
        file.camera.iter().try_for_each(|table| camera::add(table, &mut scene)).at("camera")?;
        let mut inputs = Scene::default();
        for input in each(&file.inputs, |input| self.input(input, files)).at("inputs")? {
            inputs.append(input, None);
        }
        scene.append(inputs, None);
        self.file(file, files)?.iter().for_each(|piece| piece.write(&mut scene, None));
        Ok(scene)
    }

    fn input(&mut self, reference: &str, files: Files<'_>) -> Built<Scene> {
        let Named { source, embedded, identity, is_scene_file } = files.named(reference)?;
        ensure(self.inputs.insert(identity), format_args!("{reference:?} is already an input"))?;
        ensure(self.inputs.len() <= MAX_INPUTS, format_args!("there are more than the limit of {MAX_INPUTS} inputs"))?;
        let scene = if is_scene_file {
            let files = Files { source: &source, embedded };
            self.deeper(|builder| Ok(text::read(&source, |file| builder.scene(file, files))))?
        } else {
            crate::load_source(&source).map(|loaded| loaded.scene)
        };
        scene.map_err(Fault::Elsewhere)
    }

    fn deeper<T>(&mut self, build: impl FnOnce(&mut Self) -> Built<T>) -> Built<T> {
        if self.depth == MAX_DEPTH {
            return Err(Fault::over_limit(format!(
                "groups and included files go deeper than the limit of {MAX_DEPTH}"
            )));
        }
        self.depth += 1;
        let built = build(self);
        self.depth -= 1;
        built
    }

    fn file(&mut self, file: &SceneFile, files: Files<'_>) -> Built<Vec<Piece>> {
        check_version(file.version.map_or(VERSION.into(), |version| version.0.into()))?;
        let context = Context { files, pictures: Pictures::load(&file.members, files)? };
        let pieces = self.members(&file.members, &Look::default(), &context)?;
        Size::total(pieces.iter().map(|piece| piece.size)).checked()?;
        Ok(pieces)
    }

    fn members(&mut self, members: &Members, look: &Look, context: &Context) -> Built<Vec<Piece>> {
        let objects =
            self.deeper(|builder| each(&members.object, |object| builder.object(object, look, context)).at("object"))?;
        let emitters = each(&members.emitter, |table| particles(table, look, context)).at("emitter")?;
        let lights = each(&members.light, |table| placed(light::node(table)?, &table.place).measured()).at("light")?;
        Ok([objects, emitters, lights].into_iter().flatten().collect())
    }

    fn object(&mut self, object: &Object, inherited: &Look, context: &Context) -> Built<Piece> {
        let mut look = object.look.clone();
        look.inherit(inherited);
        let stem = object.model.as_ref().and_then(|model| Path::new(model).file_stem()?.to_str());
        let node = Node {
            parts: self.shapes.parts(object, &look, &context.pictures)?,
            billboard: object.billboard.map(|billboard| billboard.0),
            ..motion::node(&object.place, object.shape.map(|shape| shape.name()).or(stem).unwrap_or_default())?
        };
        let style = context.pictures.style(look.clone())?;
        let included = object.model.as_ref().map(|model| self.include(model, context.files)).transpose().at("model")?;
        let included = included.map(|included| (included, (!look.given().is_empty()).then_some(style)));
        Piece { included, members: self.members(&object.members, &look, context)?, ..placed(node, &object.place) }
            .measured()
    }

    fn include(&mut self, reference: &str, files: Files<'_>) -> Built<Rc<Included>> {
        let Named { source, embedded, identity, is_scene_file } = files.named(reference)?;
        if let Some(known) = self.included.get(&identity) {
            return known.clone().ok_or_else(|| Fault::new(format!("{reference:?} includes itself")));
        }
        self.included.insert(identity.clone(), None);
        let included = if is_scene_file {
            let pieces = |file: &SceneFile| {
                ensure(file.inputs.is_none(), "a file with inputs can be an input, but not a model").at("inputs")?;
                self.file(file, Files { source: &source, embedded })
            };
            text::read(&source, pieces).map(Included::scene_file)
        } else {
            crate::load_source(&source).map(|loaded| Included::model(loaded.scene))
        };
        let included = Rc::new(included.map_err(Fault::Elsewhere)?);
        self.included.insert(identity, Some(included.clone()));
        Ok(included)
    }
}

pub(crate) fn check_version(version: i64) -> Built<()> {
    let cause = format_args!("this pellucid reads scene files up to version {VERSION}; this one needs a newer release");
    ensure(version <= VERSION.into(), cause).at("version")
}

fn particles(table: &Emitter, look: &Look, context: &Context) -> Built<Piece> {
    let emitter = emitter::build(table, look, &context.pictures)?;
    let size = Size::of_particles(emitter.share_of_limit());
    let node = Node { generator: Some(Arc::new(emitter)), ..motion::node(&table.place, "emitter")? };
    Piece { size, ..placed(node, &table.place) }.measured()
}

fn placed(node: Node, place: &Place) -> Piece {
    let copies = place.copies.as_ref().map(|copies| copies.iter().map(|offset| offset.get()).collect());
    Piece { node, copies, ..Piece::default() }
}
