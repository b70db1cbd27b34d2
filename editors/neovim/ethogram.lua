vim.filetype.add({ extension = { fsm = "ethogram" } })
vim.lsp.config("ethogram", {
  cmd = { "ethogram", "lsp" },
  filetypes = { "ethogram" },
  root_markers = { ".git", "scene.toml" },
})
vim.lsp.enable("ethogram")
