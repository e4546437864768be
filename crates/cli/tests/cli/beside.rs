//! Depth, normals, ids, layers and cameras in files beside a picture.

use crate::sandbox::{FRONT, Sandbox};

/// A NumPy file's header, and its values as 32-bit words.
fn npy(sandbox: &Sandbox, name: &str) -> (String, Vec<u32>) {
    let bytes = sandbox.read(name);
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    assert!(bytes.starts_with(b"\x93NUMPY\x01\x00") && start % 64 == 0 && bytes[start - 1] == b'\n');
    let words = bytes[start..].as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    (String::from_utf8(bytes[10..start].to_vec()).unwrap(), words)
}

#[test]
fn crossing_planes_give_their_depths_ids_and_layers() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("render cross.obj {FRONT} --outputs color,depth,normal,id,layers,camera -o out/x.png"));
    // The centre of this pixel has x = 0.55, where red lies at z = 0.55 and blue at z = -0.55.
    let pixel = 20 * 40 + 25;
    let close =
        |word: u32, value: f32| assert!((f32::from_bits(word) - value).abs() < 1e-3, "{}", f32::from_bits(word));
    let (header, depth) = npy(&sandbox, "out/x.depth.npy");
    assert!(header.contains("'<f4'") && header.contains("(40, 40, )"), "{header}");
    close(depth[pixel], 4.45);
    close(depth[0], 0.0);
    let normal = npy(&sandbox, "out/x.normal.npy").1;
    close(normal[3 * pixel], -0.5_f32.sqrt());
    close(normal[3 * pixel + 2], 0.5_f32.sqrt());

    let (ids, offsets) = (npy(&sandbox, "out/x.id.npy").1, npy(&sandbox, "out/x.offsets.npy").1);
    let layers = npy(&sandbox, "out/x.layers.npy").1;
    assert_eq!((offsets.len(), layers.len()), (2 * (40 * 40 + 1), 6 * 2 * 20 * 20));
    let [first, end] = [pixel, pixel + 1].map(|pixel| offsets[2 * pixel] as usize);
    let [red, blue] = layers.as_chunks::<6>().0[first..end] else { panic!("{first}..{end}") };
    for (layer, expected) in [(red, [4.45, 1.0, 0.0, 0.5]), (blue, [5.55, 0.0, 1.0, 0.5])] {
        [0, 2, 4, 5].into_iter().zip(expected).for_each(|(field, value)| close(layer[field], value));
    }
    assert!(ids[0] == 0 && ids[pixel] == red[1] && ids[pixel - 11] == blue[1] && red[1] != blue[1]);

    let camera: serde_json::Value = serde_json::from_slice(&sandbox.read("out/x.camera.json")).unwrap();
    assert_eq!(camera["K"], serde_json::json!([[10.0, 0.0, 19.5], [0.0, 10.0, 19.5], [0.0, 0.0, 1.0]]));
    assert_eq!(camera["t"], serde_json::json!([0.0, 0.0, 5.0]));
}

#[test]
fn each_frame_of_an_animation_has_its_own() {
    let sandbox = Sandbox::new();
    sandbox.run("render square.obj --size 8x8 --turntable --frames 2 --outputs id -o out/spin.gif");
    assert_eq!(sandbox.list("out"), ["spin.gif", "spin_0000.id.npy", "spin_0001.id.npy"]);
}
