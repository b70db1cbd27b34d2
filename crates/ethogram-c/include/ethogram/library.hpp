// Machines from .fsm text.
#pragma once

#include "builder.hpp"

#include <optional>
#include <string_view>

namespace ethogram {

// Definitions of machines, and the lambdas for the externs that they declare.
class Library {
public:
    // Gives the text of an import, or nothing if there is none.
    using Resolver = std::function<std::optional<std::string>(const EthoImport &)>;

    Library() : handle_(detail::ask<EthoLibrary *>(etho_library_new)) {}
    EthoLibrary *raw() const { return handle_.get(); }

    Library &add_file(Name path) { return done(etho_library_add_file(raw(), path)); }

    Library &add_text(Name name, std::string_view text, const Resolver &resolver = {}) {
        Search search{resolver, {}, {}};
        EthoResolver finder{resolver ? find : nullptr, {&search, nullptr}};
        EthoStatus status = etho_library_add_text(raw(), name, {text.data(), text.size()}, finder);
        search.caught.pass_on();
        return done(status);
    }

    Library &add_machine(Builder &builder) {
        return done(etho_library_add_machine(raw(), builder.raw()));
    }

    Library &function(Name name, Callback code) {
        return done(etho_library_bind_function(raw(), name, code.release()));
    }

    Library &action(Name name, Callback code, Callback cancel = {}) {
        Callback both = Callback::action(std::move(code), std::move(cancel));
        return done(etho_library_bind_action(raw(), name, both.release()));
    }

    Library &hook(EthoHook kind, Callback code) {
        return done(etho_library_hook(raw(), kind, code.release()));
    }

    Machines link() const {
        return Machines(detail::ask<EthoMachines *>(etho_library_link, raw()));
    }

private:
    struct Search {
        const Resolver &resolver;
        std::optional<std::string> found;
        detail::Caught caught;
    };

    static void find(void *data, const EthoImport *wanted, EthoSource *found) noexcept {
        Search &search = *static_cast<Search *>(data);
        search.caught.during([&] {
            if ((search.found = search.resolver(*wanted))) {
                found->text = {search.found->data(), search.found->size()};
            }
        });
    }

    Library &done(EthoStatus status) { return detail::must(status), *this; }

    detail::Handle<EthoLibrary> handle_;
};

} // namespace ethogram
