//! A fixed-function OpenGL context with no window, loaded at run time.

#![expect(unsafe_code, reason = "OpenGL is a C library")]

use khronos_egl as egl;

const PLATFORM_SURFACELESS_MESA: u32 = 0x31dd;
const FRAMEBUFFER: u32 = 0x8d40;
const FRAMEBUFFER_COMPLETE: u32 = 0x8cd5;
const RENDERBUFFER: u32 = 0x8d41;
const COLOR_ATTACHMENT0: u32 = 0x8ce0;
const DEPTH_ATTACHMENT: u32 = 0x8d00;
const DEPTH_COMPONENT24: u32 = 0x81a6;
/// Fixed point, so it clamps as a classic framebuffer does, but too fine for its rounding at each layer to add up.
const RGBA16: u32 = 0x805b;
const RGBA: u32 = 0x1908;
const UNSIGNED_BYTE: u32 = 0x1401;
pub const TEXTURE_2D: u32 = 0x0de1;

/// A context that is current on the thread that opened it.
pub struct Driver {
    egl: egl::DynamicInstance<egl::EGL1_5>,
    size: [i32; 2],
}

/// Declares methods that call OpenGL functions. Only those without pointers are public.
macro_rules! functions {
    ($($visibility:vis $name:ident = $symbol:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        #[allow(clippy::too_many_arguments, reason = "the signatures are OpenGL's")]
        $visibility fn $name(&self, $($argument: $type),*) $(-> $result)? {
            type Function = extern "system" fn($($type),*) $(-> $result)?;
            let address = self.egl.get_proc_address(stringify!($symbol)).expect(stringify!($symbol)) as *const ();
            // SAFETY: this is the function's signature in the OpenGL specification, and a context is current.
            unsafe { std::mem::transmute::<*const (), Function>(address)($($argument),*) }
        }
    )*};
}

impl Driver {
    pub fn open(size: [u32; 2]) -> Self {
        // SAFETY: the system's libEGL is an implementation of EGL.
        let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.expect("libEGL is installed");
        // SAFETY: this platform takes the default display.
        let display =
            unsafe { egl.get_platform_display(PLATFORM_SURFACELESS_MESA, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) };
        let display = display.expect("Mesa is installed");
        egl.initialize(display).unwrap();
        egl.bind_api(egl::OPENGL_API).unwrap();
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl.choose_first_config(display, &wanted).unwrap().expect("Mesa has OpenGL");
        let context = egl.create_context(display, config, None, &[egl::NONE]).unwrap();
        egl.make_current(display, None, None, Some(context)).unwrap();

        let (driver, [width, height]) =
            (Self { egl, size: size.map(|side| side as i32) }, size.map(|side| side as i32));
        driver.bind_framebuffer(FRAMEBUFFER, 1);
        for (name, format, attachment) in [(1, RGBA16, COLOR_ATTACHMENT0), (2, DEPTH_COMPONENT24, DEPTH_ATTACHMENT)] {
            driver.bind_renderbuffer(RENDERBUFFER, name);
            driver.renderbuffer_storage(RENDERBUFFER, format, width, height);
            driver.framebuffer_renderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, name);
        }
        assert_eq!(driver.check_framebuffer_status(FRAMEBUFFER), FRAMEBUFFER_COMPLETE);
        driver.viewport(0, 0, width, height);
        driver
    }

    /// Replaces the texture, and lets OpenGL make its mip levels.
    pub fn upload(&self, image: &pellucid_frame::Image) {
        let [width, height] = image.size().map(|side| side as i32);
        self.tex_image(TEXTURE_2D, 0, RGBA16, width, height, 0, RGBA, UNSIGNED_BYTE, image.texels().as_ptr());
        self.generate_mipmap(TEXTURE_2D);
    }

    /// The picture, bottom row first.
    pub fn read(&self) -> Vec<[u8; 4]> {
        let mut pixels = vec![[0; 4]; (self.size[0] * self.size[1]) as usize];
        self.read_pixels(0, 0, self.size[0], self.size[1], RGBA, UNSIGNED_BYTE, pixels.as_mut_ptr());
        assert_eq!(self.get_error(), 0, "OpenGL refused a call");
        pixels
    }

    functions! {
        bind_framebuffer = glBindFramebufferEXT(target: u32, name: u32);
        bind_renderbuffer = glBindRenderbufferEXT(target: u32, name: u32);
        renderbuffer_storage = glRenderbufferStorage(target: u32, format: u32, width: i32, height: i32);
        framebuffer_renderbuffer = glFramebufferRenderbuffer(target: u32, attachment: u32, kind: u32, name: u32);
        check_framebuffer_status = glCheckFramebufferStatus(target: u32) -> u32;
        viewport = glViewport(x: i32, y: i32, width: i32, height: i32);
        tex_image = glTexImage2D(
            target: u32, level: i32, stored: u32, width: i32, height: i32, border: i32, format: u32, kind: u32,
            texels: *const [u8; 4]
        );
        generate_mipmap = glGenerateMipmap(target: u32);
        read_pixels = glReadPixels(x: i32, y: i32, width: i32, height: i32, format: u32, kind: u32, to: *mut [u8; 4]);
        get_error = glGetError() -> u32;
        pub enable = glEnable(feature: u32);
        pub disable = glDisable(feature: u32);
        pub clear = glClear(buffers: u32);
        pub clear_color = glClearColor(red: f32, green: f32, blue: f32, alpha: f32);
        pub clear_depth = glClearDepth(depth: f64);
        pub blend_func = glBlendFuncSeparate(source: u32, destination: u32, alpha_source: u32, alpha_destination: u32);
        pub blend_equation = glBlendEquationSeparate(color: u32, alpha: u32);
        pub blend_color = glBlendColor(red: f32, green: f32, blue: f32, alpha: f32);
        pub alpha_func = glAlphaFunc(func: u32, value: f32);
        pub depth_func = glDepthFunc(func: u32);
        pub depth_mask = glDepthMask(write: u8);
        pub depth_range = glDepthRange(near: f64, far: f64);
        pub shade_model = glShadeModel(model: u32);
        pub cull_face = glCullFace(side: u32);
        pub tex_parameter = glTexParameteri(target: u32, name: u32, value: u32);
        pub load_identity = glLoadIdentity();
        pub frustum = glFrustum(left: f64, right: f64, bottom: f64, top: f64, near: f64, far: f64);
        pub ortho = glOrtho(left: f64, right: f64, bottom: f64, top: f64, near: f64, far: f64);
        pub begin = glBegin(mode: u32);
        pub color = glColor4f(red: f32, green: f32, blue: f32, alpha: f32);
        pub tex_coord = glTexCoord2f(u: f32, v: f32);
        pub vertex = glVertex3d(x: f64, y: f64, z: f64);
        pub end = glEnd();
    }
}
