//! Definitions, references and the outline.

use ethogram::edit::{Category, Symbol};
use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, GotoDefinitionParams,
    GotoDefinitionResponse, Location, ReferenceParams, SymbolKind,
};

use super::documents::Ruler;
use super::{Answer, Server};

pub fn definition(
    server: &Server,
    asked: GotoDefinitionParams,
) -> Answer<Option<GotoDefinitionResponse>> {
    let (draft, at) = server.documents.place(&asked.text_document_position_params)?;
    Ok(draft.definition(at).and_then(|it| server.documents.ruler().location(&it)).map(Into::into))
}

pub fn references(server: &Server, asked: ReferenceParams) -> Answer<Option<Vec<Location>>> {
    let (draft, at) = server.documents.place(&asked.text_document_position)?;
    let (others, ruler) = (server.documents.others(&draft), server.documents.ruler());
    Ok(draft.mentions(at, &others).ok().map(|mentions| {
        let wanted =
            mentions.spots().into_iter().filter(|it| asked.context.include_declaration || !it.1);
        wanted.filter_map(|it| ruler.location(&it.0)).collect()
    }))
}

pub fn outline(
    server: &Server,
    asked: DocumentSymbolParams,
) -> Answer<Option<DocumentSymbolResponse>> {
    let outline = server.documents.draft(&asked.text_document.uri)?.outline();
    Ok(Some(symbols(outline, &server.documents.ruler()).into()))
}

fn symbols(outline: Vec<Symbol>, ruler: &Ruler<'_>) -> Vec<DocumentSymbol> {
    #[expect(deprecated, reason = "the struct cannot be made without that field")]
    let symbol = |Symbol { name, category, whole, spot, children }| DocumentSymbol {
        name,
        kind: match category {
            Category::Variant => SymbolKind::ENUM_MEMBER,
            Category::Field => SymbolKind::FIELD,
            Category::Variable | Category::Keyword => SymbolKind::VARIABLE,
            Category::State => SymbolKind::CLASS,
            Category::Event => SymbolKind::EVENT,
            Category::Constant => SymbolKind::CONSTANT,
            Category::Function | Category::Label | Category::Test => SymbolKind::FUNCTION,
            Category::Type => SymbolKind::STRUCT,
            Category::Machine => SymbolKind::MODULE,
        },
        range: ruler.range(&whole),
        selection_range: ruler.range(&spot),
        children: Some(symbols(children, ruler)),
        detail: None,
        tags: None,
        deprecated: None,
    };
    outline.into_iter().map(symbol).collect()
}
