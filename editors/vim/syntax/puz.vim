" Vim syntax file for puz. It follows grammar/puz.pest.

if exists('b:current_syntax')
  finish
endif

syntax keyword puzDeclaration let var
syntax keyword puzDeclaration fn nextgroup=puzFunction skipwhite
syntax keyword puzConditional if else match
syntax keyword puzRepeat for while
syntax keyword puzJump break continue return
syntax keyword puzOperator and or not in
syntax keyword puzConstant true false none
syntax keyword puzInput input

" These words are ordinary names unless the rest of their form follows.
syntax match puzForm /\v<part\ze\s+[0-9"]/
syntax match puzForm /\v<%(show|use|example)\ze\s+r?"|^\s*example\ze\s*\{/
syntax match puzForm /\v<%(param|inout|solve%(\s+%(any|all|count|forced|steps))?)\ze\s+%(%(in|and|or|not|if|for|let)>)@!\K/
syntax match puzForm /\v<solve\s+%(any|all|count)\ze\(/
syntax match puzForm /\v%(%(^|[{;])\s*)@80<=<m%(in|ax)imize>\ze\s*%(%(in|and|or|not)>)@!%(\k|\(|-\=@!)/
syntax match puzOperator
      \ /\v%(%(\k|[])}"])\s+)@20<=%(<%(let|var|fn|if|match|for|in|while|return|and|or|not|inout|param)\s+)@20<!<is>/
syntax match puzDeclaration /\v<memo\ze\s+fn>/
syntax match puzKind /\v%(:\s*)@8<=%(nat|int|rat|bool)\ze\s*[{,]/
syntax match puzFunction /\K\k*/ contained

syntax match puzNumber /\v<%(0x[0-9a-fA-F_]+|0b[01_]+|\d[0-9_]*%(\.\d[0-9_]*)?)>/
syntax match puzComment /#.*/ contains=@Spell

syntax match puzBadEscape /\\./ contained
syntax match puzEscape /\\\%([ntr\\"]\|u{\x\+}\)/ contained

" Of two that start in one place the later wins, so the longer openings come last.
syntax region puzText start=/"/ end=/"\|$/ contains=puzEscape,puzBadEscape
syntax region puzText start=/\<r"/ end=/"\|$/
syntax region puzText matchgroup=puzText start=/\<f"/ end=/"\|$/
      \ contains=puzEscape,puzBadEscape,puzHole,puzBrace
syntax region puzText start=/\%(\<r\)\?"""/ end=/""""\@!/
syntax region puzText matchgroup=puzText start=/\<f"""/ end=/""""\@!/ contains=puzHole,puzBrace

syntax cluster puzCode contains=puzConditional,puzRepeat,puzOperator,puzConstant,puzInput,
      \puzNumber,puzText,puzInnerBraces
syntax region puzInnerBraces start=/{/ end=/}\|$/ contained contains=@puzCode
syntax region puzHole matchgroup=puzBrace start=/{/ end=/}\|$/ contained contains=@puzCode,puzHoleKind
syntax match puzHoleKind
      \ /\v:\s*%(ints?|words?|char|point|hex|bin|digit|numbers?|text|%([0<>]\d+)?%([xXbo]|\.\d+)?)\ze\s*\}/ contained
syntax match puzBrace /{{\|}}/ contained

" A triple quote looks the same at both ends, and scripts are short.
syntax sync fromstart

highlight default link puzDeclaration Keyword
highlight default link puzConditional Conditional
highlight default link puzRepeat Repeat
highlight default link puzJump Statement
highlight default link puzOperator Operator
highlight default link puzConstant Constant
highlight default link puzInput Identifier
highlight default link puzForm PreProc
highlight default link puzKind Type
highlight default link puzHoleKind Type
highlight default link puzFunction Function
highlight default link puzNumber Number
highlight default link puzComment Comment
highlight default link puzText String
highlight default link puzEscape SpecialChar
highlight default link puzBadEscape Error
highlight default link puzBrace Special

let b:current_syntax = 'puz'
