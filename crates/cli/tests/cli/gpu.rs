//! `--backend gpu`.

use crate::sandbox::{FRONT, Sandbox};

/// The largest difference between two pictures in any channel.
fn difference(sandbox: &Sandbox, one: &str, other: &str) -> u8 {
    let (one, other) = (sandbox.picture(one), sandbox.picture(other));
    assert_eq!(one.dimensions(), other.dimensions());
    one.iter().zip(other.iter()).map(|(one, other)| one.abs_diff(*other)).fold(0, u8::max)
}

#[test]
fn without_an_adapter_the_gpu_is_an_error_and_the_cpu_is_unaffected() {
    let sandbox = Sandbox::new();
    let without = |backend| {
        let mut command = sandbox.command(&format!("render cross.obj -o out.png --backend {backend}"));
        // No build has OpenGL, so this leaves none.
        command.env("WGPU_BACKEND", "gl");
        command
    };
    sandbox.refuses(&mut without("gpu"), 1, "no GPU was found");
    crate::sandbox::succeed(&mut without("cpu"));
}

#[test]
#[ignore = "needs a GPU driver"]
fn each_frame_of_an_animation_and_of_a_batch_is_the_one_that_the_cpu_draws() {
    let sandbox = Sandbox::new();
    for backend in ["cpu", "gpu"] {
        let flags = format!("{FRONT} --turntable --frames 3 --backend {backend}");
        sandbox.run(&format!("render cross.obj -o {backend}/{{frame}}.png {flags}"));
        sandbox.run(&format!("batch cross.obj square.obj -o {backend}/{{name}}{{frame}}.png {flags}"));
    }
    let pictures: Vec<_> = sandbox.list("cpu").into_iter().filter(|name| name.ends_with(".png")).collect();
    assert_eq!(pictures.len(), 9);
    assert!(difference(&sandbox, &format!("gpu/{}", pictures[0]), &format!("gpu/{}", pictures[1])) > 50);
    for name in pictures {
        assert!(difference(&sandbox, &format!("cpu/{name}"), &format!("gpu/{name}")) <= 1, "{name}");
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn bench_names_the_adapter_and_nothing_falls_back_on_the_cpu() {
    let sandbox = Sandbox::new();
    let report = sandbox.json(&format!("bench cross.obj {FRONT} --frames 1 --backend gpu"));
    assert_eq!(report["backend"], "gpu");
    assert!(report["adapter"].as_str().is_some_and(|name| name.contains('(')), "{report}");
    sandbox.refuses(
        &mut sandbox.command("render cross.obj -o out.png --outputs layers --backend gpu"),
        2,
        "only cpu gives",
    );
}
