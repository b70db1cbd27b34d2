//! `#[derive(Value)]`, which `ethogram` exports and documents.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{
    Attribute, Data, DataEnum, DeriveInput, Error, Fields, FieldsNamed, Ident, LitStr, Result,
};

/// Implements `IntoValue` and `FromValue` for an enum whose variants have no fields, or for a struct
/// with named fields.
#[proc_macro_derive(Value, attributes(value))]
pub fn derive_value(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input)
        .and_then(|input| expand(&input))
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

/// The bodies that differ between an enum and a struct.
struct Parts {
    ty: TokenStream,
    /// For `IntoValue`, and for `FromValue`.
    shapes: [TokenStream; 2],
    into: TokenStream,
    from: TokenStream,
}

fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let (rust, name) = (&input.ident, name(&input.ident, &input.attrs)?);
    let Parts { ty, shapes: [given, taken], into, from } = match &input.data {
        _ if !input.generics.params.is_empty() => {
            return Err(Error::new_spanned(&input.generics, "the language has no generic types"));
        }
        Data::Enum(data) => of_enum(&name, data)?,
        Data::Struct(syn::DataStruct { fields: Fields::Named(fields), .. }) => {
            of_struct(&name, fields)?
        }
        _ => return Err(Error::new_spanned(rust, "a record's fields need names")),
    };
    Ok(quote! {
        impl ::ethogram::Element for #rust {}

        impl ::ethogram::IntoValue for #rust {
            const TYPE: ::core::option::Option<::ethogram::Type> = #ty;
            fn shape() -> ::ethogram::Shape { #given }
            fn into_value(self) -> ::ethogram::Value { #into }
        }

        impl ::ethogram::FromValue for #rust {
            const TYPE: ::core::option::Option<::ethogram::Type> = #ty;
            fn shape() -> ::ethogram::Shape { #taken }
            fn from_value(value: ::ethogram::Value) -> ::core::option::Option<Self> { #from }
        }
    })
}

fn of_enum(name_of_enum: &str, data: &DataEnum) -> Result<Parts> {
    if let Some(variant) = data.variants.iter().find(|it| !matches!(it.fields, Fields::Unit)) {
        return Err(Error::new_spanned(
            &variant.fields,
            "a variant cannot hold anything in the language",
        ));
    }
    let variants = Vec::from_iter(data.variants.iter().map(|it| &it.ident));
    let names =
        data.variants.iter().map(|it| name(&it.ident, &it.attrs)).collect::<Result<Vec<_>>>()?;
    let shape = quote!(::ethogram::Shape::Enum(#name_of_enum.into(), [#(#names.into()),*].into()));
    let count = variants.len();
    let positions = 0..count;
    Ok(Parts {
        ty: quote!(::core::option::Option::Some(::ethogram::Type::Text)),
        shapes: [shape.clone(), shape],
        // The names are made once, so that to hand over a variant allocates nothing.
        into: quote! {
            static NAMES: ::std::sync::LazyLock<[::ethogram::Value; #count]> =
                ::std::sync::LazyLock::new(|| [#(#names.into()),*]);
            NAMES[match self { #(Self::#variants => #positions,)* }].clone()
        },
        from: quote! {
            match value {
                #(::ethogram::Value::Text(name) if &*name == #names => ::core::option::Option::Some(Self::#variants),)*
                _ => ::core::option::Option::None,
            }
        },
    })
}

fn of_struct(name_of_record: &str, fields: &FieldsNamed) -> Result<Parts> {
    let members = Vec::from_iter(fields.named.iter().filter_map(|it| it.ident.as_ref()));
    let names = members.iter().zip(&fields.named).map(|(member, it)| name(member, &it.attrs));
    let (names, types) =
        (names.collect::<Result<Vec<_>>>()?, Vec::from_iter(fields.named.iter().map(|it| &it.ty)));
    let shape = |of: TokenStream| quote!(::ethogram::Shape::Record(#name_of_record.into(), [#((#names.into(), <#types as ::ethogram::#of>::shape())),*].into()));
    Ok(Parts {
        ty: quote!(::core::option::Option::None),
        shapes: [quote!(IntoValue), quote!(FromValue)].map(shape),
        into: quote!(::ethogram::Value::record([#((#names, ::ethogram::IntoValue::into_value(self.#members))),*])),
        from: quote! {
            ::core::option::Option::Some(Self { #(#members: ::ethogram::FromValue::from_value(value.field(#names)?.clone())?),* })
        },
    })
}

/// What the language calls something: its own name, unless `#[value(rename = "..")]` gives another.
fn name(rust: &Ident, attributes: &[Attribute]) -> Result<String> {
    let mut name = rust.unraw().to_string();
    for attribute in attributes.iter().filter(|it| it.path().is_ident("value")) {
        attribute.parse_nested_meta(|option| match option.path.is_ident("rename") {
            true => option.value()?.parse().map(|new: LitStr| name = new.value()),
            false => Err(option.error("the only option is `rename = \"..\"`")),
        })?;
    }
    Ok(name)
}
