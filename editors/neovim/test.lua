-- Tries `puz lsp` in Neovim, set up as ../README.md says. `puz` must be on the PATH.
-- Run it in the project's folder: nvim --clean -l editors/neovim/test.lua

local PATIENCE_MS = 20000

vim.o.showmode = false
local readme = table.concat(vim.fn.readfile("editors/README.md"), "\n")
assert(loadstring(readme:match("```lua\n(.-)```")))()

---@param what string
---@param holds fun(): boolean
local function await(what, holds)
  assert(vim.wait(PATIENCE_MS, holds, 5), "waited in vain for " .. what)
end

---@param wanted any
---@param look fun(): any
local function expect(wanted, look)
  local seen = vim.wait(PATIENCE_MS, function()
    return vim.deep_equal(look(), wanted)
  end, 5)
  assert(seen, ("expected %s, got %s"):format(vim.inspect(wanted), vim.inspect(look())))
end

---@param keys string
local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mtx", false)
end

---@return vim.lsp.Client
local function server()
  return vim.lsp.get_clients({ bufnr = 0 })[1]
end

--- Opens a file, which is first written if there is a text for it.
---@param name string
---@param text? string
local function open(name, text)
  if text then
    vim.fn.writefile(vim.split(text, "\n"), name, "b")
  end
  vim.cmd.edit(name)
  await("the server", function()
    return server() ~= nil
  end)
end

---@return string[]
local function lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

--- The text under each problem.
---@return string[]
local function underlined()
  return vim.tbl_map(function(it)
    return lines()[it.lnum + 1]:sub(it.col + 1, it.end_col)
  end, vim.diagnostic.get(0))
end

---@param method vim.lsp.protocol.Method.ClientToServer.Request
---@return any
local function ask_at_cursor(method)
  local place = vim.lsp.util.make_position_params(0, server().offset_encoding)
  -- With 0 for the buffer, Neovim would not send its last changes first.
  local buffer = vim.api.nvim_get_current_buf()
  return assert(server():request_sync(method, place, PATIENCE_MS, buffer)).result
end

--- The first lens, as Neovim shows it.
---@return lsp.Command?
local function lens()
  local first = vim.lsp.codelens.get({ bufnr = 0 })[1]
  return first and first.lens.command
end

---@return string?
local function lens_title()
  return (lens() or {}).title
end

---@param text string
local function open_at_lens(text)
  open("day.puz", text)
  vim.lsp.codelens.enable(true)
  expect("▶ Run example", lens_title)
  press("G")
end

local ENDLESS = "part 1 { while true {} }\nexample { part 1 = 1 }\n"

---@type table<string, fun()>
local tests = {}

function tests.places_after_accents_and_emoji()
  open("day.puz", 'let total = 1\nprint("é🎄🎄", totl, "ñ", total)\n')
  expect({ "totl" }, underlined)
  press("jft;;")
  vim.lsp.buf.code_action({ apply = true })
  expect({ "let total = 1", 'print("é🎄🎄", total, "ñ", total)' }, lines)
  vim.lsp.buf.rename("n")
  expect({ "let n = 1", 'print("é🎄🎄", n, "ñ", n)' }, lines)
  expect({}, underlined)
end

function tests.crlf_is_kept_by_formatting()
  open("day.puz", "let a=1\r\nlet b=[a,\r\n  c]\r\n")
  expect({ "c" }, underlined)
  vim.lsp.buf.format({ timeout_ms = PATIENCE_MS })
  vim.cmd("silent write")
  expect("let a = 1\r\nlet b = [a, c]\r\n", function()
    return vim.fn.readblob("day.puz")
  end)
end

function tests.unsaved_buffers_use_each_other()
  open("day.puz")
  press('iuse "lib.puz"<CR>print(double(2))<Esc>')
  await("an error for the missing file", function()
    return #underlined() > 0
  end)
  open("lib.puz")
  press("ifn double(n) = 2 * n<Esc>")
  open("day.puz")
  expect({}, underlined)
  press("G0fd")
  vim.lsp.buf.definition()
  expect({ "lib.puz", "double" }, function()
    return { vim.fn.expand("%:t"), vim.fn.expand("<cword>") }
  end)
  vim.lsp.buf.rename("twice")
  expect({ "fn twice(n) = 2 * n" }, lines)
  open("day.puz")
  expect({ 'use "lib.puz"', "print(twice(2))" }, lines)
  expect({}, function()
    return vim.fn.readdir(".")
  end)
end

function tests.a_rename_needs_no_repository()
  vim.fn.mkdir("lib")
  vim.fn.writefile({ 'use "lib/util.puz"', "print(double(2))" }, "day.puz")
  open("lib/util.puz", "fn double(n) = 2 * n\n")
  press("fd")
  vim.lsp.buf.rename("twice")
  expect({ "fn twice(n) = 2 * n" }, lines)
  open("day.puz")
  expect({ 'use "lib/util.puz"', "print(twice(2))" }, lines)
end

function tests.a_used_file_changes_on_disk()
  vim.fn.writefile({ "fn one() = 1" }, "lib.puz")
  open("day.puz", 'use "lib.puz"\nprint(one(), second())\n')
  expect({ "second" }, underlined)
  vim.fn.writefile({ "fn second() = 2" }, "lib.puz")
  expect({ "one" }, underlined)
end

function tests.a_half_typed_line()
  open("day.puz", "# Twice as much.\nfn double(n) = 2 * n\nprint(1)\n")
  vim.o.virtualedit = "onemore"
  press("jolet ys = [1].map(dou<Esc>l")
  local offers = ask_at_cursor("textDocument/completion")
  assert(offers[1].label == "double" and offers[1].documentation.value == "Twice as much.")
  assert(vim.startswith(ask_at_cursor("textDocument/signatureHelp").signatures[1].label, "map("))
  press("Fm")
  assert(ask_at_cursor("textDocument/hover").contents.value:find("map(", 1, true))
  press("Able)<Esc>")
  expect({}, underlined)
end

function tests.a_lens_shows_the_answers()
  open_at_lens("part 1 = 6 * 7\nexample { part 1 = 42 }\n")
  vim.lsp.codelens.run()
  expect("✓ part 1: 42", lens_title)
end

function tests.an_endless_example_is_cancelled()
  open_at_lens(ENDLESS)
  local refusal ---@type lsp.ResponseError?
  local command = assert(lens()) --[[@as lsp.ExecuteCommandParams]]
  local _, id = server():request("workspace/executeCommand", command, function(why)
    refusal = why
  end, 0)
  expect("Running…", lens_title)
  server():cancel_request(assert(id))
  expect("▶ Run example", lens_title)
  assert(refusal == nil or refusal.code == vim.lsp.protocol.ErrorCodes.RequestCancelled)
end

function tests.an_endless_example_is_stopped_while_the_server_answers()
  open_at_lens(ENDLESS)
  vim.lsp.codelens.run()
  expect("Running…", lens_title)
  press("gg0")
  assert(ask_at_cursor("textDocument/hover").contents.value:find("part NAME"))
  await("the time limit", function()
    return lens_title():find("time limit") ~= nil
  end)
end

local failures = 0
for name, test in vim.spairs(tests) do
  local folder = vim.fn.tempname()
  vim.fn.mkdir(folder)
  vim.fn.chdir(folder)
  local passed, why = xpcall(test, debug.traceback)
  print(("%s: %s\n"):format(name, passed and "ok" or why))
  failures = failures + (passed and 0 or 1)
  vim.cmd("silent %bwipeout!")
end
vim.cmd.cquit({ count = failures })
