-- Edits more.yml as an operator would, with only what Neovim and the server offer.

vim.cmd("filetype plugin on")
dofile("setup.lua")
vim.cmd.edit("more.yml")
local buffer = vim.api.nvim_get_current_buf()

local function await(what, condition)
  assert(vim.wait(60000, condition, 20), "waited in vain for " .. what)
end

local function append(text)
  local last = vim.api.nvim_buf_get_lines(buffer, -2, -1, true)[1]
  vim.api.nvim_buf_set_lines(buffer, -2, -1, true, vim.split(last .. text, "\n"))
end

-- Takes the completion of this label at the end of the file.
local function complete(label)
  local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
  local params = {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    position = { line = #lines - 1, character = #lines[#lines] },
  }
  local _, answer = next(vim.lsp.buf_request_sync(buffer, "textDocument/completion", params, 60000))
  for _, item in ipairs(answer.result) do
    if item.label == label then
      return vim.lsp.util.apply_text_edits({ item.textEdit }, buffer, "utf-16")
    end
  end
  error(label .. " is not among " .. vim.inspect(answer.result))
end

await("the server", function()
  return #vim.lsp.get_clients({ bufnr = buffer }) > 0
end)
complete("name=web")
for _, segment in ipairs({ "jobs", "name=web", "properties", "server" }) do
  append("/")
  complete(segment)
end
append("\n  value:\n    dr")
complete("drain_wait")
append(": 1\n    wrokers: 2")

await("a finding", function()
  return #vim.diagnostic.get(buffer, { lnum = 4 }) > 0
end)
io.stdout:write("finding: ", vim.diagnostic.get(buffer, { lnum = 4 })[1].code, "\n")
vim.api.nvim_win_set_cursor(0, { 5, 6 })
vim.lsp.buf.code_action({ apply = true })
await("the fix", function()
  return #vim.diagnostic.get(buffer, { lnum = 4 }) == 0 and vim.api.nvim_get_current_line() == "    workers: 2"
end)
vim.cmd.write()

vim.api.nvim_win_set_cursor(0, { 5, 6 })
vim.lsp.buf.definition()
await("the spec", function()
  return vim.api.nvim_get_current_buf() ~= buffer
end)
io.stdout:write("jumped to: ", vim.fn.expand("%:t"), ":", vim.api.nvim_get_current_line(), "\n")
