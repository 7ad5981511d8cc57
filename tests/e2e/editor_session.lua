-- What a user of Neovim does in test_editor.py's project. Prints what they would see, as JSON.
local seen = {}

local function await(what, get)
  assert(vim.wait(60000, get, 10), "no " .. what)
  return get()
end

local function diagnostic()
  return vim.diagnostic.get(0)[1]
end

local function lines(buffer)
  return vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
end

vim.lsp.config("optmill", { on_exit = function(status) seen.status = status end })
vim.cmd.edit("a.c")
local first = await("diagnostic", diagnostic)
seen.under_diagnostic = lines(0)[first.lnum + 1]:sub(first.col + 1, first.end_col)

-- Hints are drawn where Neovim has turned their columns into bytes.
await("hints", function() return vim.lsp.inlay_hint.get({ bufnr = 0 })[1] end)
seen.after_hints = {}
for _, hint in ipairs(vim.lsp.inlay_hint.get({ bufnr = 0 })) do
  local at = hint.inlay_hint.position
  seen.after_hints[hint.inlay_hint.label] = lines(0)[at.line + 1]:sub(at.character + 1)
end

vim.cmd("normal! ggO// new")
seen.line_after_insertion = await("new diagnostic", function()
  local now = diagnostic()
  return now and now.user_data.lsp.range.start.line ~= first.user_data.lsp.range.start.line and now
end).lnum

vim.api.nvim_win_set_cursor(0, { seen.line_after_insertion + 1, 0 })
vim.lsp.buf.hover()
local window = await("hover", function() return vim.b.lsp_floating_preview end)
seen.hover = table.concat(lines(vim.api.nvim_win_get_buf(window)), "\n")

vim.ui.select = function(choices, _, choose)
  seen.action = choices[1].action.title
  choose(choices[1])
end
vim.lsp.buf.code_action()
await("action", function() return seen.action end)
seen.text_after_action = lines(0)

vim.o.undolevels = vim.o.undolevels -- starts a new step to undo
vim.cmd([[%substitute/\*\/ for (int i = 0/& + 1/]])
seen.vanished = await("change", function() return not diagnostic() end)
vim.cmd.undo()
seen.back_after_undo = await("diagnostic after the undo", diagnostic) ~= nil

vim.lsp.get_clients()[1]:stop()
await("exit", function() return seen.status end)
io.stdout:write(vim.json.encode(seen))
