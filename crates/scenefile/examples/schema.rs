//! Prints the JSON Schema of scene files.
//!
//! `cargo run -p pellucid-scenefile --example schema > schema/scene.schema.json`

fn main() {
    println!("{:#}", pellucid_scenefile::SceneFile::schema().as_value());
}
