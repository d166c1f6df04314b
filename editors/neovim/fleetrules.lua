-- For Neovim 0.11 or later. Copy this file to the folder `plugin` beside your init.lua.

-- Other programs' files end in .rules too, so one counts only if it has a `ruleset` line or is new.
vim.filetype.add({
  pattern = {
    [".*%.rules"] = function(_, buffer)
      local lines = vim.api.nvim_buf_get_lines(buffer, 0, 100, false)
      local text = "\n" .. table.concat(lines, "\n")
      return (text == "\n" or text:find("\n%s*ruleset%s")) and "fleetrules" or nil
    end,
  },
})

vim.api.nvim_create_autocmd("FileType", {
  pattern = "fleetrules",
  command = [[setlocal commentstring=#\ %s expandtab shiftwidth=4]],
})

vim.lsp.config("fleetrules", {
  cmd = { "fleetrules", "lsp" },
  filetypes = { "fleetrules" },
  root_markers = { "fleetrules.toml", ".git" },
  on_attach = function(client, buffer)
    vim.lsp.completion.enable(true, client.id, buffer, { autotrigger = true })
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    vim.opt_local.completeopt:append({ "menuone", "noselect" })
  end,
})
vim.lsp.enable("fleetrules")
