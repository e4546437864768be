//! Opening files and following references.

use pellucid_io::{ErrorKind, LoadOptions, Source};

use crate::support::*;

fn site() -> Folder {
    let folder = Folder::new();
    for (name, text) in [("model/m.obj", "model"), ("model/Maps/Oak Wood.PNG", "oak"), ("model/b.png", "beside")] {
        folder.write(name, text);
    }
    folder.write("private/secret.png", "secret");
    folder
}

#[test]
fn references_are_mended() {
    let folder = site();
    let source = folder.open("model/m.obj");
    let absolute = folder.path("model/Maps/Oak Wood.PNG");
    let oak =
        [r".\Maps\\Oak Wood.PNG", "maps/oak wood.png", r"C:\Users\me\maps\Oak Wood.png", "../model/Maps/Oak Wood.PNG"];
    for reference in oak.into_iter().chain(absolute.to_str()) {
        assert_eq!(source.read(reference).unwrap(), b"oak", "{reference}");
    }
    for reference in ["/home/me/work/b.png", "file:///C:/work/B.png", "textures/b.png", "../textures/b.png"] {
        assert_eq!(source.read(reference).unwrap(), b"beside", "{reference}");
    }
}

#[test]
fn a_missing_file_is_a_warning_that_names_it() {
    let folder = site();
    let source = folder.open("model/m.obj");
    for reference in ["gone.png", r"D:\gone\far.png", "b.png/below.png"] {
        assert_eq!(source.optional(source.read(reference)), Ok(None));
        assert_says(warnings(&source.finish(Default::default())), reference);
    }
}

#[test]
fn an_address_is_not_fetched() {
    let source = Source::from_bytes("m.obj", "model", &LoadOptions::default()).unwrap();
    assert_says(source.read("https://example.invalid/a.png").unwrap_err(), "not fetched from the network");
}

#[test]
fn leaving_the_folder_needs_a_wider_root() {
    let folder = site();
    let absolute = folder.path("private/secret.png");
    let wide = LoadOptions { root: Some(folder.path("")), ..LoadOptions::default() };
    for reference in ["../private/secret.png", r"Maps\..\..\private\secret.png", absolute.to_str().unwrap()] {
        let source = folder.open("model/m.obj");
        let error = source.optional(source.read(reference)).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Refused);
        assert_says(error, "--root");
        assert_eq!(Source::open(folder.path("model/m.obj"), &wide).unwrap().read(reference).unwrap(), b"secret");
    }
}

#[test]
fn bytes_in_memory_reach_no_files() {
    let folder = site();
    let source = Source::from_bytes(folder.path("model/m.obj"), "model", &LoadOptions::default()).unwrap();
    assert!(source.read("b.png").is_err() && source.read(folder.path("model/b.png").to_str().unwrap()).is_err());
}

#[cfg(unix)]
#[test]
fn links_count_by_where_they_lead() {
    let folder = site();
    for (target, link) in [("../private/secret.png", "out.png"), ("../private", "door"), ("b.png", "in.png")] {
        std::os::unix::fs::symlink(target, folder.path("model").join(link)).unwrap();
    }
    let source = folder.open("model/m.obj");
    assert_says(source.read("out.png").unwrap_err(), "--root");
    assert_says(source.read("DOOR/secret.png").unwrap_err(), "--root");
    assert_eq!(source.read("in.png").unwrap(), b"beside");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting() {
    let folder = site();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("model/pipe.png")).status().unwrap().success());
    assert_says(folder.open("model/m.obj").read("pipe.png").unwrap_err(), "not a regular file");
    assert_says(
        Source::open(folder.path("model/pipe.png"), &LoadOptions::default()).unwrap_err(),
        "not a regular file",
    );
}

#[test]
fn every_file_read_is_listed() {
    let folder = site();
    let source = folder.open("model/m.obj");
    source.open_reference("maps/oak wood.png").unwrap().read("../b.png").unwrap();
    let expected = ["model/Maps/Oak Wood.PNG", "model/b.png", "model/m.obj"];
    assert_eq!(source.finish(Default::default()).files, expected.map(|name| folder.path(name).canonicalize().unwrap()));
}

#[test]
fn impostors_are_named() {
    assert_eq!(refusal("a.stl", ""), "a.stl: the file is empty");
    assert_says(refusal("a.obj", "\n\n<!DOCTYPE html>\n<html lang=\"en\">"), "saved web page");
    assert_says(refusal("a.ply", "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n"), "Git LFS");
    let folder = site();
    assert_says(Source::open(folder.path("model"), &LoadOptions::default()).unwrap_err(), "folder");
    assert_eq!(Source::open(folder.path("gone.obj"), &LoadOptions::default()).unwrap_err().kind, ErrorKind::Missing);
}

#[test]
fn messages_hold_no_terminal_codes() {
    assert_eq!(pellucid_io::Error::new("a.obj", "\x1b[2J").at_line(3).to_string(), r"a.obj:3: \u{1b}[2J");
}
