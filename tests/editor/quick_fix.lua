-- Opens a.md, waits for its error, applies the preferred fix, waits for the mark to go, and saves.
vim.lsp.config("derive", { cmd = { unpack(arg) }, filetypes = { "markdown", "tex" } })
vim.lsp.enable("derive")
vim.cmd("filetype on")
vim.cmd.edit("a.md")
assert(vim.wait(90000, function() return #vim.diagnostic.get(0) == 1 end), "no diagnostic")
local found = vim.diagnostic.get(0)[1]
assert(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] == "a^2 - 2ab + b^2")
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
assert(vim.wait(90000, function() return #vim.diagnostic.get(0) == 0 end), "the mark stayed")
vim.cmd.write()
