-- Starts `kuberace lsp` for .kr files. It needs Neovim 0.7 or later, and no plugin.
local client

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.kr",
  callback = function(event)
    local options = vim.bo[event.buf]
    options.filetype = "kuberace"
    options.commentstring = "// %s"
    options.omnifunc = "v:lua.vim.lsp.omnifunc"
    options.tagfunc = "v:lua.vim.lsp.tagfunc"
    vim.keymap.set("n", "K", vim.lsp.buf.hover, { buffer = event.buf })
    vim.keymap.set("n", "gO", vim.lsp.buf.document_symbol, { buffer = event.buf })
    if not (client and vim.lsp.get_client_by_id(client)) then
      client = (vim.lsp.start or vim.lsp.start_client)({ name = "kuberace", cmd = { "kuberace", "lsp" } })
    end
    if client then
      vim.lsp.buf_attach_client(event.buf, client)
    end
  end,
})
