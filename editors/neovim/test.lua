-- Works the language server through Neovim's own client, in a copy of examples/roster.
--
--     nvim --clean --headless -u ethogram.lua -l test.lua

local function becomes(look, expected)
  vim.wait(20000, function()
    return vim.deep_equal(look(), expected)
  end)
  assert(vim.deep_equal(look(), expected), vim.inspect({ found = look(), expected = expected }))
end

local function problems()
  return vim.tbl_map(function(it)
    return it.code
      .. " "
      .. vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
  end, vim.diagnostic.get(0))
end

local function here()
  return { vim.fn.expand("%:t"), vim.trim(vim.api.nvim_get_current_line()) }
end

vim.cmd.edit("roster.fsm")
becomes(function()
  return #vim.lsp.get_clients({ bufnr = 0 })
end, 1)

vim.fn.search("after 2s -> Chase")
vim.api.nvim_set_current_line('        after 2s if "🦊" != "" -> Chsae')
becomes(problems, { "E0105 Chsae" })
vim.lsp.buf.code_action({ apply = true })
becomes(here, { "roster.fsm", 'after 2s if "🦊" != "" -> Chase' })
becomes(problems, {})

vim.cmd.normal("$")
local place = vim.lsp.util.make_position_params(0, "utf-16")
local words = vim.lsp.buf_request_sync(0, "textDocument/completion", place, 20000)[1].result
becomes(function()
  return vim.iter(words):fold("", function(all, it)
    return all .. it.label .. " "
  end)
end, "Attack Attack.Strike Attack.WindUp Chase Dead Dying Flee Hurt Idle Stunned pop push restart ")

vim.lsp.buf.definition()
becomes(here, { "enemy.fsm", "state Chase {" })

-- It asks whether to add `was`.
vim.fn.confirm = function()
  return 1
end
vim.lsp.buf.rename("Hunt")
becomes(here, { "enemy.fsm", "state Hunt was Chase {" })
vim.cmd("silent wall")
becomes(function()
  return vim.fn.systemlist({ "grep", "-h", "Chase", "enemy.fsm", "roster.fsm", "tests.fsm" })
end, { "    state Hunt was Chase {" })
assert(vim.system({ "ethogram", "test", "." }):wait().code == 0)
