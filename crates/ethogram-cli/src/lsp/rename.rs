//! Renaming across files.

use std::collections::BTreeMap;

use lsp_types::{
    AnnotatedTextEdit, ChangeAnnotation, DocumentChanges, OneOf,
    OptionalVersionedTextDocumentIdentifier, PrepareRenameResponse, RenameParams, TextDocumentEdit,
    TextDocumentPositionParams, TextEdit, Url, WorkspaceEdit,
};

use super::{Answer, Server};

const WAS: &str = "was";

pub fn prepare(
    server: &Server,
    asked: TextDocumentPositionParams,
) -> Answer<Option<PrepareRenameResponse>> {
    let (draft, at) = server.documents.place(&asked)?;
    let (spot, placeholder) = draft.mentions(at, &[])?.renamable()?;
    let range = server.documents.ruler().range(&spot);
    Ok(Some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder }))
}

/// An editor that can ask offers the `was`. Any other adds it, since a save may be lost without it.
pub fn rename(server: &Server, asked: RenameParams) -> Answer<Option<WorkspaceEdit>> {
    let (draft, at) = server.documents.place(&asked.text_document_position)?;
    let (others, ruler) = (server.documents.others(&draft), server.documents.ruler());
    let renaming = draft.mentions(at, &others)?.rename(&asked.new_name)?;
    let support = server.client.workspace.as_ref().and_then(|it| it.workspace_edit.as_ref());
    let can_ask = support.is_some_and(|it| it.change_annotation_support.is_some());
    let is_offered = can_ask && !renaming.was.is_empty();

    let mut files = BTreeMap::<Url, Vec<_>>::new();
    for (changes, is_was) in [(renaming.changes, false), (renaming.was, true)] {
        for (spot, text) in changes {
            let place =
                ruler.location(&spot).ok_or_else(|| format!("`{}` is no file", spot.file))?;
            files.entry(place.uri).or_default().push((TextEdit::new(place.range, text), is_was));
        }
    }
    if !is_offered {
        let plain = |(address, edits): (_, Vec<(_, _)>)| {
            (address, edits.into_iter().map(|it| it.0).collect())
        };
        return Ok(Some(WorkspaceEdit::new(files.into_iter().map(plain).collect())));
    }
    let marked = |(text_edit, is_was)| match is_was {
        true => OneOf::Right(AnnotatedTextEdit { text_edit, annotation_id: WAS.into() }),
        false => OneOf::Left(text_edit),
    };
    let documents = files.into_iter().map(|(uri, edits)| TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { uri, version: None },
        edits: edits.into_iter().map(marked).collect(),
    });
    let offer = ChangeAnnotation {
        label: "Add `was`".into(),
        description: Some(
            "Saved and running agents then keep what they have under the old name.".into(),
        ),
        needs_confirmation: Some(true),
    };
    Ok(Some(WorkspaceEdit {
        changes: None,
        document_changes: Some(DocumentChanges::Edits(documents.collect())),
        change_annotations: Some([(WAS.into(), offer)].into()),
    }))
}
