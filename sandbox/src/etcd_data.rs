//! A copy of etcd's files. An API server that starts on one has neither its roles nor any CRD to create.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Result;
use walkdir::WalkDir;

pub(crate) struct Data {
    files: Vec<StoredFile>,
}

struct StoredFile {
    path: PathBuf,
    /// Without its final zeros, of which etcd's log has 64 MB.
    start: Vec<u8>,
    length: u64,
}

impl Data {
    pub fn read(root: &Path, folder: &str) -> Result<Self> {
        const ZEROS: [u8; 4096] = [0; 4096];
        let mut files = Vec::new();
        for entry in WalkDir::new(root.join(folder)) {
            let path = entry?.into_path();
            if path.is_file() {
                let bytes = fs::read(&path)?;
                let blocks =
                    bytes.chunks(ZEROS.len()).rposition(|block| block != ZEROS).map_or(0, |last| last + 1);
                let start = bytes[..bytes.len().min(blocks * ZEROS.len())].to_vec();
                files.push(StoredFile {
                    path: path.strip_prefix(root)?.to_owned(),
                    start,
                    length: bytes.len().try_into()?,
                });
            }
        }
        Ok(Self { files })
    }

    pub fn write(&self, root: &Path) -> Result<()> {
        for StoredFile { path, start, length } in &self.files {
            let path = root.join(path);
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            let mut file = File::create(path)?;
            file.write_all(start)?;
            file.set_len(*length)?;
        }
        Ok(())
    }
}
