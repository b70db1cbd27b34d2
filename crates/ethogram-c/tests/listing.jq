# The entries of api/c.txt and api/cpp.txt, from clang's syntax tree of the headers as JSON.
# The names of parameters are not API, so they are left out.

def children(kind): .inner[]? | select(.kind == kind);
def comment: [children("FullComment") | .. | .text? // empty] | join("");
# Releases of clang differ in how much of a name they spell out.
def spelling: .type.qualType | gsub("ethogram::(\\w+::(?=[A-Z]))?|struct |union "; "") | gsub("_Bool"; "bool");

# C. A struct's length is part of the ABI, unless it says that it may grow.
def c_entries:
  .inner[] | select((.isImplicit or .loc.includedFrom or .loc.expansionLoc) | not) | .name as $name
  | if .kind == "RecordDecl" then
      select(.completeDefinition) | "\(.tagUsed) \($name)" as $record | [children("FieldDecl")] as $fields
      | if comment | test("may\\s+gain\\s+fields") then "\($record) may gain fields"
        elif .tagUsed == "struct" then "\($record) has \($fields | length) fields"
        else empty end,
        ($fields | to_entries[] | "\($record) field \(.key + 101 | tostring[1:]) \(.value.name): \(.value | spelling)")
    elif .kind == "TypedefDecl" then "type \($name) = \(.type.qualType)"
    elif comment == "" then error("\($name) has no comment")
    else "\(if .inline then "inline " else "" end)function \($name): \(spelling)"
    end;

# C++. A parameter that has a default is an entry apart, so that a method can gain one.
def public_members:
  foreach .inner[]? as $it (if .tagUsed == "class" then "private" else "public" end;
    if $it.kind == "AccessSpecDecl" then $it.access else . end;
    select(. == "public") | $it);

def cpp_function($path):
  [children("ParmVarDecl")] as $all | (spelling | capture("^(?<result>[^(]*?) ?\\(.*\\)(?<rest>[^)]*)$")) as $type
  | "\($path)(\([$all[] | select(.init | not) | spelling] | join(", ")))" as $call
  | "\(.storageClass // "function") \($call)\($type.rest)\(if .kind == "CXXConstructorDecl" then "" else " -> " + $type.result end)",
    ($all | to_entries[] | select(.value.init and (.value | spelling | test("Place$") | not))
     | "optional \($call) parameter \(.key + 1): \(.value | spelling)");

def cpp_entries($scope):
  select((.isImplicit or .explicitlyDeleted or .parentDeclContextId or .name == "detail") | not)
  | "\($scope)\(.name // "" | sub("ethogram::"; ""))" as $path
  | if .kind == "NamespaceDecl" then .inner[] | cpp_entries("")
    elif .kind == "CXXRecordDecl" then
      select(.completeDefinition)
      | "\(.tagUsed) \($path)", (.bases[]? | "\($path) is a \(spelling)"), (public_members | cpp_entries($path + "::"))
    elif .kind == "ClassTemplateDecl" then children("CXXRecordDecl") | cpp_entries($scope)
    elif .kind == "FunctionTemplateDecl" then first(.inner[] | select(.kind | test("Method|Constructor|Function"))) | cpp_entries($scope)
    elif .kind | test("Method|Constructor|Conversion|Function") then cpp_function($path)
    elif .kind == "EnumDecl" then "enum \($path)", "enum \($path)::\(children("EnumConstantDecl").name)"
    elif .kind == "TypeAliasDecl" then "type \($path) = \(spelling)"
    elif .kind | test("Field|Var") then "field \($path): \(spelling)"
    else empty end;

if .kind == "TranslationUnitDecl" then c_entries else select(.kind == "NamespaceDecl") | cpp_entries("") end
