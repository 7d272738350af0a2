-- A real Neovim, set up as docs/editors.md says, gets a finding and applies its fix.
-- From the repository's root, with citecheck on PATH: nvim --clean -n --headless -l tests/neovim/fix.lua

local PATIENCE = 30000

local function wait_for(what, is_so)
  assert(vim.wait(PATIENCE, is_so, 10), "gave up waiting for " .. what)
end

local page = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
assert(loadstring(page:match("```lua\n(.-)```")))()

-- The buffer is never written, so the example stays as it is.
vim.cmd.edit("fixtures/examples/editor/ai-plugin.json")
wait_for("a finding", function()
  return #vim.diagnostic.get(0) > 0
end)
local finding = vim.diagnostic.get(0)[1]
assert(finding.code == "missing-url", vim.inspect(finding))

vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.isPreferred
  end,
})
wait_for("the finding to go", function()
  return #vim.diagnostic.get(0) == 0
end)
local line = vim.trim(vim.fn.getline(finding.lnum + 1))
assert(line == '"url": "$.html_url"', line)
print("Neovim got the finding and applied its fix.\n")
