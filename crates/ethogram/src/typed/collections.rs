//! The types of a module's lists, maps and records, and its constants of those types.

use std::collections::HashMap;
use std::sync::Arc;

use super::{EventField, Module};
use crate::value::{Constant, Contents, Handle, Holder, Shape, ShapeId, Sort, Symbol, Type, Word};

/// Each has one id, so that types compare with `==`.
#[derive(Debug, Default)]
pub(crate) struct Shapes {
    known: Vec<Known>,
    ids: HashMap<Inside, ShapeId>,
}

#[derive(Debug)]
struct Known {
    inside: Inside,
    shape: Shape,
    fingerprint: u64,
    depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Inside {
    Items(Type),
    Entries(Type, Type),
    /// Of one of the module's records.
    Fields(usize),
}

#[derive(Debug)]
pub(crate) struct Record {
    pub name: Arc<str>,
    pub was: Vec<Arc<str>>,
    pub fields: Vec<EventField>,
    /// Each field has its default, or else its zero.
    pub zero: Word,
}

impl Module {
    pub fn list_of(&mut self, item: Type) -> Type {
        let shape = Shape::List(self.shape(item).into());
        Type::List(self.intern(Inside::Items(item), shape, format!("[{}]", self.fingerprint(item))))
    }

    pub fn map_of(&mut self, key: Type, value: Type) -> Type {
        let shape = Shape::Map(self.shape(key).into(), self.shape(value).into());
        let structure = format!("[{}: {}]", self.fingerprint(key), self.fingerprint(value));
        Type::Map(self.intern(Inside::Entries(key, value), shape, structure))
    }

    pub fn add_record(
        &mut self,
        name: Arc<str>,
        was: Vec<Arc<str>>,
        fields: Vec<EventField>,
    ) -> Type {
        self.texts.extend(fields.iter().map(|it| (Symbol::of(&it.name), it.name.clone())));
        let shapes = fields.iter().map(|it| (it.name.clone(), self.shape(it.ty)));
        let shape = Shape::Record(name.clone(), shapes.collect());
        let structure =
            fields.iter().map(|it| format!("({}: {})", it.name, self.fingerprint(it.ty)));
        let (index, structure) = (self.records.len(), structure.collect());
        let defaults = fields.iter().map(|it| it.default).collect();
        self.records.push(Record { name, was, fields, zero: Word::Nothing });
        let ty = Type::Record(self.intern(Inside::Fields(index), shape, structure));
        self.set_defaults(ty, defaults);
        ty
    }

    /// There is one for each field.
    pub fn set_defaults(&mut self, record: Type, defaults: Vec<Option<Word>>) {
        let Some(&Known { inside: Inside::Fields(index), .. }) = self.known(record) else { return };
        let fields = self.records[index].fields.iter().zip(&defaults);
        let values =
            Vec::from_iter(fields.map(|(field, default)| default.unwrap_or(self.zero(field.ty))));
        self.records[index].zero = self.constant(record, &values);
        self.records[index]
            .fields
            .iter_mut()
            .zip(defaults)
            .for_each(|(it, default)| it.default = default);
    }

    fn intern(&mut self, inside: Inside, shape: Shape, structure: String) -> ShapeId {
        let depth = 1 + match inside {
            Inside::Items(inner) | Inside::Entries(_, inner) => self.depth(inner),
            Inside::Fields(index) => {
                self.records[index].fields.iter().fold(0, |most, it| most.max(self.depth(it.ty)))
            }
        };
        let Shapes { known, ids } = &mut self.shapes;
        *ids.entry(inside).or_insert_with(|| {
            known.push(Known { inside, shape, fingerprint: Symbol::of(&structure).0 | 1, depth });
            ShapeId(known.len() as u32 - 1)
        })
    }

    /// How many collections lie inside each other in a value of this type.
    pub fn depth(&self, ty: Type) -> usize {
        self.known(ty).map_or(0, |it| it.depth)
    }

    /// Every type of a list, a map or a record, in the order of their ids.
    pub fn collection_types(&self) -> impl Iterator<Item = Type> {
        self.shapes.known.iter().zip((0..).map(ShapeId)).map(|(known, id)| match known.inside {
            Inside::Items(_) => Type::List(id),
            Inside::Entries(..) => Type::Map(id),
            Inside::Fields(_) => Type::Record(id),
        })
    }

    fn known(&self, ty: Type) -> Option<&Known> {
        let (Type::List(id) | Type::Map(id) | Type::Record(id)) = ty else { return None };
        self.shapes.known.get(id.0 as usize)
    }

    pub fn item_type(&self, list: Type) -> Type {
        match self.known(list) {
            Some(&Known { inside: Inside::Items(item), .. }) => item,
            _ => unreachable!("{list} is not a list"),
        }
    }

    pub fn entry_types(&self, map: Type) -> (Type, Type) {
        match self.known(map) {
            Some(&Known { inside: Inside::Entries(key, value), .. }) => (key, value),
            _ => unreachable!("{map} is not a map"),
        }
    }

    pub fn record(&self, record: Type) -> &Record {
        match self.known(record) {
            Some(&Known { inside: Inside::Fields(index), .. }) => &self.records[index],
            _ => unreachable!("{record} is not a record"),
        }
    }

    /// The type of another library has none that is of use.
    pub fn shape(&self, ty: Type) -> Shape {
        match ty {
            Type::Enum(id) => self.enums.get(id.0 as usize).map_or(Shape::Any, |it| {
                Shape::Enum(
                    it.name.clone(),
                    it.variants.iter().map(|&it| self.text(it).into()).collect(),
                )
            }),
            _ if ty.is_collection() => self.known(ty).map_or(Shape::Any, |it| it.shape.clone()),
            _ => Shape::Plain(ty),
        }
    }

    /// The same for two types, of any libraries, just if they have the same values. It is never 0.
    pub fn fingerprint(&self, ty: Type) -> u64 {
        match (self.known(ty), ty) {
            (Some(known), _) => known.fingerprint,
            (_, Type::Enum(id)) => {
                self.enums[id.0 as usize].variants.iter().fold(0, |all, it| all ^ it.0) | 1
            }
            _ => Symbol::of(&ty.to_string()).0 | 1,
        }
    }

    /// A collection of a list's items, of a map's different keys and their values by turns, or of the
    /// value of each field of a record.
    pub fn constant(&mut self, ty: Type, values: &[Word]) -> Word {
        let sort = ty.sort().expect("only a collection holds values");
        if values.is_empty() {
            return Word::Collection(Handle::empty(sort));
        }
        let words = match sort {
            Sort::Record => {
                let names =
                    self.record(ty).fields.iter().map(|it| Word::Text(Symbol::of(&it.name)));
                names.zip(values).flat_map(|(name, &value)| [name, value]).collect()
            }
            _ => values.to_vec(),
        };
        let (handle, weight) = (Handle::of_constant(sort, &words), self.weigh(sort, &words));
        let constant = Constant::new(sort, words, weight, self.fingerprint(ty));
        self.constants.extend(handle.constant().zip(Some(Arc::new(constant))));
        Word::Collection(handle)
    }

    /// The words of one of its constants.
    pub fn items(&self, constant: Word) -> &[Word] {
        self.contents(constant).words
    }

    pub fn weight(&self, constant: Word) -> usize {
        self.contents(constant).weight
    }
}

impl Holder for Module {
    fn find_text(&self, symbol: Symbol) -> Option<&Arc<str>> {
        self.texts.get(&symbol)
    }

    fn contents(&self, word: Word) -> Contents<'_> {
        let constant = word.handle().constant().and_then(|hash| self.constants.get(&hash));
        constant.map(|it| it.contents()).unwrap_or_default()
    }
}
