//! Links a program for MIPS Linux with the cross compiler.
//!
//! Compiling the runtime takes far longer than all the rest, so the object is kept in the user's
//! cache folder, under a name made from everything that went into it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;

use super::tools::MIPS_GCC;
use crate::runtime;

/// Code that is not position-independent calls directly, and leaves `$gp` alone.
const COMPILE: &[&str] = &["-c", "-O2", "-fno-pie", "-mplt"];

pub fn link(assembly: &[u8]) -> Result<Vec<u8>> {
    let inputs = [("program.s", assembly), ("runtime.o", &runtime_object()?)];
    MIPS_GCC.link(&["-static", "-pthread"], &inputs)
}

fn runtime_object() -> Result<Vec<u8>> {
    let source = runtime::source();
    let mut hasher = DefaultHasher::new();
    (&source, COMPILE, format!("{:?}", MIPS_GCC.command())).hash(&mut hasher);
    let name = format!("tigerc/runtime-mipsel-{:016x}.o", hasher.finish());
    let path = cache_folder().map(|folder| folder.join(name));
    if let Some(Ok(object)) = path.as_ref().map(fs::read) {
        return Ok(object);
    }
    let object = MIPS_GCC.link(COMPILE, &[("runtime.c", source.as_bytes())])?;
    // Without a cache the next link is only slower.
    let _ = path.map(|path| keep(&path, &object));
    Ok(object)
}

fn cache_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    chosen.or_else(|| Some(env::home_dir()?.join(".cache")))
}

/// The file appears whole or not at all, since other compilations may be looking for it.
fn keep(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().expect("the name has a folder");
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    file.persist(path)?;
    Ok(())
}
