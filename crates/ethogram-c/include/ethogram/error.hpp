// How a call fails, with exceptions or without them. No other file knows which it is.
#pragma once

#include "../ethogram.h"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace ethogram {

// Why a call failed. Where there are exceptions it is thrown.
class Error : public std::runtime_error {
public:
    Error(EthoStatus status, const std::string &message)
        : std::runtime_error(message), status_(status) {}
    EthoStatus status() const noexcept { return status_; }

private:
    EthoStatus status_;
};

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)

// Runs some calls, and gives the error of the first that fails.
template <class Calls>
[[nodiscard]] std::optional<Error> attempt(Calls &&calls) {
    try {
        calls();
    } catch (const Error &error) {
        return error;
    }
    return std::nullopt;
}

namespace detail {

inline void fail(const Error &error) { throw error; }

// The first failure of the user's code that the library has called, which must not pass through
// that.
class Caught {
public:
    template <class Code>
    void during(Code &&code) noexcept {
        try {
            code();
        } catch (...) {
            thrown_ = thrown_ ? thrown_ : std::current_exception();
        }
    }
    explicit operator bool() const { return bool(thrown_); }
    // Whether the code that is running has failed, and goes on only for want of exceptions.
    static bool is_failing() { return false; }

    std::string message() const {
        try {
            std::rethrow_exception(thrown_);
        } catch (const std::exception &error) {
            return error.what();
        } catch (...) {
            return "an exception that is no std::exception";
        }
    }
    void pass_on() {
        if (thrown_) {
            std::rethrow_exception(std::exchange(thrown_, nullptr));
        }
    }

private:
    std::exception_ptr thrown_;
};

} // namespace detail

#else

namespace detail {

// Where the innermost `attempt` of this thread keeps its error.
inline thread_local std::optional<Error> *attempted = nullptr;

// Outside any `attempt`, it ends the program as an exception that nothing catches would.
inline void fail(const Error &error) {
    if (!attempted) {
        std::fprintf(stderr, "a call to Ethogram failed outside any `attempt`: %s\n", error.what());
        std::abort();
    }
    if (!*attempted) {
        *attempted = error;
    }
}

} // namespace detail

// Runs some calls, and gives the error of the first that fails. That one returns zero or an empty
// object, and the rest go on.
template <class Calls>
[[nodiscard]] std::optional<Error> attempt(Calls &&calls) {
    std::optional<Error> error, *outer = std::exchange(detail::attempted, &error);
    calls();
    detail::attempted = outer;
    return error;
}

namespace detail {

class Caught {
public:
    template <class Code>
    void during(Code &&code) {
        if (std::optional<Error> error = attempt(code); error && !error_) {
            error_ = error;
        }
    }
    explicit operator bool() const { return bool(error_); }
    static bool is_failing() { return attempted && *attempted; }

    std::string message() const { return error_->what(); }
    void pass_on() {
        if (std::optional<Error> error = std::exchange(error_, std::nullopt)) {
            fail(*error);
        }
    }

private:
    std::optional<Error> error_;
};

} // namespace detail

#endif

namespace detail {

inline void must(EthoStatus status) {
    if (status != ETHO_OK) {
        fail({status, etho_last_error()});
    }
}

// A refusal is an answer, and no error.
inline bool accepted(EthoStatus status) {
    must(status == ETHO_ERROR_REFUSED ? ETHO_OK : status);
    return status == ETHO_OK;
}

// Calls a function whose last parameter is its result.
template <class Result, class Function, class... Arguments>
Result ask(Function function, const Arguments &...arguments) {
    Result result{};
    must(function(arguments..., &result));
    return result;
}

} // namespace detail
} // namespace ethogram
