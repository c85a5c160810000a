//! Compiles the frontend to WebAssembly, so that plain `cargo build` gives a binary with the UI inside.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, anyhow, ensure};
use brotli::enc::BrotliEncoderParams;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    for input in ["assets", "frontend", "shared/src", "shared/Cargo.toml", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed=../{input}");
    }
    println!("cargo::rustc-env=BERTH_COMMIT={}", commit().as_deref().unwrap_or("unknown commit"));
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let release = env::var("PROFILE")? == "release";
    let [bundle, compressed] = ["bundle", "brotli"].map(|name| out_dir.join(name));
    // Clippy makes no binary, and has an OUT_DIR of its own.
    if cfg!(clippy) {
        return Ok([bundle, compressed].iter().try_for_each(fs::create_dir_all)?);
    }
    require_target()?;
    let wasm = fs::read(compile(&out_dir, release)?)?;

    for stale in [&bundle, &compressed].into_iter().filter(|folder| folder.exists()) {
        fs::remove_dir_all(stale)?;
    }
    // A page from before an upgrade must find no part of another build: it would run as its own.
    let build = hex::encode(&Sha256::digest(&wasm)[..8]);
    split(&wasm, &out_dir.join("frontend.wasm"), &bundle.join(&build))?;
    // In a file of its own, because the CSP allows no inline script.
    fs::write(bundle.join("boot.js"), format!("import start from './{build}/frontend.js';\nstart();\n"))?;
    [Path::new("../assets/public"), &bundle]
        .into_iter()
        .try_for_each(|folder| compress(folder, &compressed, release))
}

/// A build outside a Git checkout, such as the Dockerfile's, is told.
fn commit() -> Option<String> {
    println!("cargo::rerun-if-env-changed=BERTH_COMMIT");
    let git = |arguments: &[&str]| {
        let output = Command::new("git").args(arguments).output().ok().filter(|it| it.status.success())?;
        Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
    };
    env::var("BERTH_COMMIT").ok().filter(|given| !given.is_empty()).or_else(|| {
        let log = git(&["rev-parse", "--git-path", "logs/HEAD"]).filter(|path| Path::new(path).exists());
        log.into_iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
        git(&["rev-parse", "--short=10", "HEAD"])
    })
}

/// Makes the first download, with its JavaScript, and the parts that the frontend loads lazily.
fn split(wasm: &[u8], scratch: &Path, into: &Path) -> Result<()> {
    let mut options = wasm_split_cli_support::Options::new(wasm);
    (options.output_dir, options.main_out_path, options.main_module) = (into, scratch, "./frontend.js");
    for part in
        wasm_split_cli_support::transform(options).map_err(|error| anyhow!("{error:#}"))?.split_modules
    {
        // Function names would be a fifth of it.
        walrus::ModuleConfig::new()
            .generate_name_section(false)
            .generate_producers_section(false)
            .parse_file(&part)?
            .emit_wasm_file(&part)?;
    }
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(scratch)
        .web(true)?
        .typescript(false)
        .omit_default_module_path(false)
        .keep_lld_exports(true)
        .demangle(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(into)
}

/// Puts a compressed copy of each file under `into`, at the same path.
fn compress(folder: &Path, into: &Path, release: bool) -> Result<()> {
    // Fonts are compressed already, and a debug build's wasm would hold up every edit.
    let (kinds, quality): (&[&str], _) =
        if release { (&["css", "js", "wasm"], 11) } else { (&["css", "js"], 1) };
    for entry in WalkDir::new(folder) {
        let path = entry?.into_path();
        if kinds.iter().any(|kind| path.extension().is_some_and(|own| own == *kind)) {
            let copy = into.join(path.strip_prefix(folder)?);
            fs::create_dir_all(copy.parent().unwrap_or(into))?;
            let options = BrotliEncoderParams { quality, ..BrotliEncoderParams::default() };
            brotli::BrotliCompress(&mut fs::File::open(&path)?, &mut fs::File::create(copy)?, &options)?;
        }
    }
    Ok(())
}

fn require_target() -> Result<()> {
    let answer =
        Command::new(env::var("RUSTC")?).args(["--print=target-libdir", "--target", TARGET]).output()?;
    let installed = Path::new(String::from_utf8(answer.stdout)?.trim()).is_dir();
    ensure!(
        installed,
        "Rust's {TARGET} target is missing. Build with `make`, or run `rustup target add {TARGET}`."
    );
    Ok(())
}

fn compile(out_dir: &Path, release: bool) -> Result<PathBuf> {
    // The running cargo has locked its own directory. One beside it is shared by build, test and clippy.
    let cache_root = out_dir.ancestors().find(|dir| dir.join("CACHEDIR.TAG").is_file());
    let target_dir = cache_root.unwrap_or(out_dir).join("ui");
    let profile = if release { "wasm-release" } else { "wasm-dev" };

    let mut cargo = Command::new(env::var("CARGO")?);
    let meant_for_the_host = |name: &str| {
        name.starts_with("CARGO_CFG_")
            || name.starts_with("CARGO_FEATURE_")
            || name == "RUSTC_WORKSPACE_WRAPPER"
    };
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(meant_for_the_host)) {
        cargo.env_remove(name);
    }
    let status = cargo
        .args(["build", "--locked", "--package=frontend", "--target", TARGET, "--profile", profile])
        .envs([("CARGO_TARGET_DIR", &target_dir), ("CARGO_BUILD_BUILD_DIR", &target_dir)])
        // Leptos then boxes its views, which keeps their types small and the build quick.
        // Splitting needs the relocations.
        .env("CARGO_ENCODED_RUSTFLAGS", "--cfg\x1ferase_components\x1f-Clink-arg=--emit-relocs")
        .status()
        .context("starting cargo")?;
    ensure!(status.success(), "the frontend did not compile");
    Ok(target_dir.join(TARGET).join(profile).join("frontend.wasm"))
}
