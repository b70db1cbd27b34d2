// Finding what a rollback would get wrong.
#pragma once

#include "world.hpp"

namespace ethogram {

// Plays each frame several times over. Game is the game's own state, and Input one frame's input.
template <class Game, class Input>
class SyncTest {
    static_assert(std::is_trivially_copyable_v<Game> && std::is_trivially_copyable_v<Input>,
                  "a sync test keeps the game and the input as bytes");

public:
    // After each frame it goes back this many, and at least one.
    explicit SyncTest(size_t depth)
        : handle_(detail::ask<EthoSyncTest *>(etho_sync_test_new, depth, sizeof(Game))) {}
    EthoSyncTest *raw() const { return handle_.get(); }

    // `play` must make every change to the world and the game. If a replay goes differently, this
    // fails with ETHO_ERROR_DESYNC, and names the first agent and variable that differ.
    void advance(World &world, Game &game, const Input &input,
                 const std::function<void(const Input &)> &play) {
        Player player{play, {}};
        EthoBytes bytes{reinterpret_cast<const char *>(&input), sizeof input};
        EthoStatus status =
            etho_sync_test_advance(raw(), world.raw(), &game, bytes, {frame, {&player, nullptr}});
        player.caught.pass_on();
        detail::must(status);
    }

private:
    struct Player {
        const std::function<void(const Input &)> &play;
        detail::Caught caught;
    };

    static void frame(void *data, const void *input) noexcept {
        Player &player = *static_cast<Player *>(data);
        player.caught.during([&] { player.play(*static_cast<const Input *>(input)); });
    }

    detail::Handle<EthoSyncTest> handle_;
};

} // namespace ethogram
