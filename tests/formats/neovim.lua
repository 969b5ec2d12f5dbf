-- Mends the misspelt field on line 2 of the open model as a user would, and prints what Neovim showed on the way.
local seen = {}

local function await(get)
  assert(vim.wait(60000, function() return get() ~= nil end, 10), "Neovim showed nothing")
  return get()
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), "x", false)
end

local diagnostic = await(function() return vim.diagnostic.get(0)[1] end)
seen.error = diagnostic.message
vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })

local answers = vim.lsp.buf_request_sync(0, "textDocument/completion", vim.lsp.util.make_position_params(), 60000)
seen.completions = vim.tbl_map(function(item) return item.label end, select(2, next(answers)).result)

press("cwphase<Esc>")
await(function() return #vim.diagnostic.get(0) == 0 or nil end)

press("K")
local popup = await(function() return vim.api.nvim_list_wins()[2] end)
seen.hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(popup), 0, -1, false), "\n")
vim.api.nvim_win_close(popup, true)

local window = vim.api.nvim_get_current_win()
press("gO")
await(function() return vim.fn.getqflist()[1] end)
seen.outline = vim.tbl_map(function(item) return item.text end, vim.fn.getqflist())
vim.api.nvim_set_current_win(window)

vim.cmd("silent normal! \29") -- Ctrl-]
seen.definition = vim.api.nvim_get_current_line()
io.stdout:write(vim.json.encode(seen))
