//! The editor's texts and addresses, and its positions, which count from 0 and in UTF-16 units.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use ethogram::edit::{At, Draft, Spot};
use ethogram_files::{self as files, Company, Reader};
use lsp_types::{InitializeParams, Location, Position, Range, TextDocumentPositionParams, Url};

use super::Answer;

/// A file goes by its canonical path, here and as its name in the library.
pub struct Documents {
    folders: Vec<PathBuf>,
    open: BTreeMap<PathBuf, (Url, String)>,
}

/// Turns places of one moment into the editor's, and back.
pub struct Ruler<'a> {
    documents: &'a Documents,
    lines: RefCell<HashMap<PathBuf, Vec<String>>>,
}

/// A text that has never been saved has no path, and its address stands for one.
pub fn path_of(address: &Url) -> PathBuf {
    let path = address.to_file_path().unwrap_or_else(|()| address.as_str().into());
    path.canonicalize().unwrap_or(path)
}

impl Documents {
    pub fn new(start: &InitializeParams) -> Self {
        #[expect(deprecated, reason = "some editors send nothing else")]
        let root = &start.root_uri;
        let folders = start.workspace_folders.iter().flatten().map(|it| &it.uri).chain(root);
        Self { folders: folders.map(path_of).collect(), open: BTreeMap::new() }
    }

    /// Opens, changes or closes one.
    pub fn set(&mut self, address: Url, text: Option<String>) -> PathBuf {
        // A new file's path may have another canonical form once it is saved.
        self.open.retain(|_, it| it.0 != address);
        let path = path_of(&address);
        self.open.extend(text.map(|text| (path.clone(), (address, text))));
        path
    }

    pub fn open(&self) -> impl Iterator<Item = &PathBuf> {
        self.open.keys()
    }

    pub fn reader(&self) -> Reader {
        let texts = self.open.iter().map(|(path, it)| (path.display().to_string(), it.1.clone()));
        Reader::canonical().with_unsaved(texts.collect())
    }

    pub fn text(&self, path: &Path) -> Answer<String> {
        let open = self.open.get(path).map(|it| Ok(it.1.clone()));
        open.unwrap_or_else(|| files::TextFile::read(path).map(|it| it.text))
    }

    pub fn company(&self, path: &Path) -> Answer<Company> {
        Company::of(path, path.ancestors().skip(1).filter_map(files::scene_in), &self.reader())
    }

    pub fn draft(&self, address: &Url) -> Answer<Draft> {
        Ok(self.company(&path_of(address))?.draft())
    }

    pub fn place(&self, place: &TextDocumentPositionParams) -> Answer<(Draft, At)> {
        let (address, Position { line, character }) = (&place.text_document.uri, place.position);
        let column = self.ruler().with_line(&path_of(address), line, |mut units, text| {
            let is_before = |it: &char| {
                units += it.len_utf16();
                units <= character as usize
            };
            text.chars().take_while(is_before).count() as u32
        });
        Ok((self.draft(address)?, (line.saturating_add(1), column + 1)))
    }

    /// Those of every other file that might import this one. With no folder open, its own is searched.
    pub fn others(&self, draft: &Draft) -> Vec<Draft> {
        let own = Path::new(draft.name());
        let is_outside = !self.folders.iter().any(|it| own.starts_with(it));
        let folders =
            self.folders.iter().map(PathBuf::as_path).chain(own.parent().filter(|_| is_outside));
        let found = folders.flat_map(|it| files::walk(it, files::is_machine_file).flatten());
        let paths =
            BTreeSet::from_iter(found.flat_map(|it| it.canonicalize()).chain(self.open().cloned()));
        paths
            .iter()
            .filter(|it| *it != own)
            .flat_map(|it| self.company(it))
            .map(|mut it| it.draft())
            .collect()
    }

    /// As the editor spells it, if it has the file open. A module has none.
    pub fn address(&self, file: &str) -> Option<Url> {
        let open = self.open.get(Path::new(file)).map(|it| it.0.clone());
        open.or_else(|| Url::from_file_path(file).ok())
    }

    pub fn ruler(&self) -> Ruler<'_> {
        Ruler { documents: self, lines: RefCell::default() }
    }
}

impl Ruler<'_> {
    /// `measure` is also given the units before the first column: those of a byte-order mark.
    fn with_line<T>(&self, path: &Path, line: u32, measure: impl FnOnce(usize, &str) -> T) -> T {
        let mut all = self.lines.borrow_mut();
        let lines = all.entry(path.into()).or_insert_with(|| {
            let text = files::plain(&self.documents.text(path).unwrap_or_default());
            text.split('\n').map(String::from).collect()
        });
        let text = lines.get(line as usize).map_or("", String::as_str);
        let unmarked = text.strip_prefix('\u{feff}').filter(|_| line == 0);
        measure(unmarked.iter().len(), unmarked.unwrap_or(text))
    }

    pub fn position(&self, file: &str, (line, column): At) -> Position {
        let units = |before, text: &str| {
            before + text.chars().take(column as usize - 1).map(char::len_utf16).sum::<usize>()
        };
        Position::new(line - 1, self.with_line(file.as_ref(), line - 1, units) as u32)
    }

    pub fn range(&self, spot: &Spot) -> Range {
        Range::new(self.position(&spot.file, spot.start), self.position(&spot.file, spot.end))
    }

    pub fn location(&self, spot: &Spot) -> Option<Location> {
        Some(Location::new(self.documents.address(&spot.file)?, self.range(spot)))
    }
}
