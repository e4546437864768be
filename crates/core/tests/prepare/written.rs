use pellucid_core::{RenderOptions, Stage};

use crate::scenes::{cube_node, flags, scene};

const EVERY_KIND: &str = "--size 80x60 --background #33669980 --samples 16 --eye -1,2e17,0.1 --fov 45.5 --unlit \
    --orthographic=false --transparency as-drawn --environment a.hdr --hide a --hide #3 --part-opacity b=c=0.3 \
    --part-color c=0.1,0.2,0.3 --part-visible d=false --section -x=7% --section 1,1,0=0.25 --section -z=1.5 \
    --part-blend a=add --part-blend b=one,one,max,zero,one,#ff8000 --part-alpha-test a=off \
    --part-alpha-test b=0.1 --part-depth a=lequal,no-write,1,0.5 --part-cull a=front --clip 1";

#[test]
fn options_read_back_from_their_flags() {
    let options = flags(EVERY_KIND);
    assert_eq!(flags(&options.to_flags().join(" ")), options);
    assert_ne!(options, flags(&EVERY_KIND.replace("front", "back")));
    let plain = "--background #336699 --unlit --section -x=7% --part-blend a=src-alpha,one,add";
    assert_eq!(flags(plain).to_flags().join(" "), plain);
    assert!(RenderOptions::default().to_flags().is_empty());
}

#[test]
fn options_are_written_as_toml() {
    let mut options = flags("--size 80x60 --samples 8 --eye -0,1e19,0.5 --view top --unlit --time 2 --clip 1");
    options.hide = vec!["a \"b\"\\\n".into(), "c".into()];
    let lines = [
        "size = [80, 60]",
        "samples = 8",
        "eye = [-0.0, 1e19, 0.5]",
        "view = \"top\"",
        "unlit = true",
        r#"hide = ["a \"b\"\\\u000a", "c"]"#,
        "time = 2",
        "clip = \"1\"",
    ];
    assert_eq!(options.to_toml().lines().collect::<Vec<_>>(), lines);
}

#[test]
fn a_restaged_stage_gives_the_frames_of_a_new_one() {
    let mut scene = scene([cube_node("a", [0.0; 3]), cube_node("b", [3.0, 0.0, 0.0])]);
    for spin in [0.0, 50.0] {
        scene.nodes[1].rig.spin.y = spin;
        let mut stage = Stage::new(&scene, &flags("")).unwrap();
        for line in [
            "--samples 1 --transparency sorted-objects",
            "--size 40x90",
            "--size 40x90 --time 1",
            "--size 40x90 --time 2",
            "--size 40x90 --time 2 --eye 1,2,9 --target 0,0,0 --fov 20",
            "--size 70x30 --time 3 --eye 9,2,1 --target 1,0,0 --height 4",
            "--size 70x30 --time 3 --eye 9,2,1 --target 1,0,0 --fov 4 --orthographic",
            "--size 70x30 --time 3 --eye 9,2,1 --target 1,0,0 --fov 40 --edges --section x",
            "--size 70x50 --time 4 --eye 0,2,-7 --target 1,0,0 --fov 50 --edges --section x",
        ] {
            stage.restage(&scene, &flags(line)).unwrap();
            assert!(stage.restage(&scene, &flags("--hide nothing")).is_err());
            let frames = [&stage, &Stage::new(&scene, &flags(line)).unwrap()].map(|stage| stage.frame(0).unwrap());
            assert_eq!(format!("{:?}", frames[0]), format!("{:?}", frames[1]), "{line}");
        }
    }
}
