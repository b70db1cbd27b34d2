//! Help while typing: completion, signatures, hovers and formatting.

use ethogram::edit::{Category, Completion, Description};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse,
    DocumentFormattingParams, Documentation, Hover, HoverContents, HoverParams, MarkupContent,
    MarkupKind, ParameterInformation, ParameterLabel, Position, Range, SignatureHelp,
    SignatureHelpParams, SignatureInformation, TextEdit,
};

use super::documents::path_of;
use super::{Answer, Server};

pub fn complete(server: &Server, asked: CompletionParams) -> Answer<Option<CompletionResponse>> {
    let (draft, at) = server.documents.place(&asked.text_document_position)?;
    let (found, ruler) = (draft.complete(at), server.documents.ruler());
    let typed =
        Range::new(ruler.position(draft.name(), found.start), ruler.position(draft.name(), at));
    let item = |(index, Completion { category, word, description })| CompletionItem {
        text_edit: Some(TextEdit::new(typed, word.clone()).into()),
        label: word,
        kind: Some(match category {
            Category::Variant => CompletionItemKind::ENUM_MEMBER,
            Category::Field => CompletionItemKind::FIELD,
            Category::Variable => CompletionItemKind::VARIABLE,
            Category::State | Category::Label => CompletionItemKind::CLASS,
            Category::Event => CompletionItemKind::EVENT,
            Category::Constant => CompletionItemKind::CONSTANT,
            Category::Function | Category::Test => CompletionItemKind::FUNCTION,
            Category::Type => CompletionItemKind::STRUCT,
            Category::Machine => CompletionItemKind::MODULE,
            Category::Keyword => CompletionItemKind::KEYWORD,
        }),
        sort_text: Some(format!("{index:06}")),
        documentation: documentation(&description),
        detail: Some(description.code).filter(|it| !it.is_empty()),
        ..CompletionItem::default()
    };
    Ok(Some(Vec::from_iter(found.words.into_iter().enumerate().map(item)).into()))
}

pub fn signature(server: &Server, asked: SignatureHelpParams) -> Answer<Option<SignatureHelp>> {
    let (draft, at) = server.documents.place(&asked.text_document_position_params)?;
    Ok(draft.call_at(at).map(|call| {
        // One past the last marks none.
        let active_parameter = Some(call.active.unwrap_or(call.parameters.len()) as u32);
        let parameter = |code| ParameterInformation {
            label: ParameterLabel::Simple(code),
            documentation: None,
        };
        let signature = SignatureInformation {
            documentation: documentation(&call.description),
            label: call.description.code,
            parameters: Some(call.parameters.into_iter().map(parameter).collect()),
            active_parameter,
        };
        SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter }
    }))
}

fn documentation(description: &Description) -> Option<Documentation> {
    Some(description.comment.clone()).filter(|it| !it.is_empty()).map(Documentation::String)
}

pub fn hover(server: &Server, asked: HoverParams) -> Answer<Option<Hover>> {
    let (draft, at) = server.documents.place(&asked.text_document_position_params)?;
    Ok(draft.hover(at).map(|(spot, Description { code, comment })| {
        // Inside a fence that nothing in it can close, a comment is only text.
        let text = String::from_iter(comment.lines().map(|line| format!("// {line}\n"))) + &code;
        let fence = "`".repeat(3 + text.split(|it| it != '`').map(str::len).max().unwrap_or(0));
        let value = format!("{fence}ethogram\n{text}\n{fence}");
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Hover { contents, range: Some(server.documents.ruler().range(&spot)) }
    }))
}

/// A text with a mistake of syntax is left alone, and its diagnostics say why.
pub fn format(server: &Server, asked: DocumentFormattingParams) -> Answer<Option<Vec<TextEdit>>> {
    let text = server.documents.text(&path_of(&asked.text_document.uri))?;
    let plain = ethogram_files::plain(&text);
    Ok(ethogram::format("", &text).ok().map(|tidy| {
        let last = plain.rsplit('\n').next().unwrap_or_default().encode_utf16().count();
        let end = Position::new(plain.matches('\n').count() as u32, last as u32);
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let edit =
            TextEdit::new(Range::new(Position::new(0, 0), end), tidy.replace('\n', line_end));
        Vec::from_iter((tidy != plain).then_some(edit))
    }))
}
