--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 6, Column: 0 }
Function:        bound_in_memory
Args:
  - NumStackBytes:   '8'
  - String:          ' stack bytes in function '''
  - Function:        bound_in_memory
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        bound_in_memory
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 7, Column: 21 }
Function:        bound_in_memory
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32rm
  - String:          ': '
  - INST_CMP32rm:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 8, Column: 9 }
Function:        bound_in_memory
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '2'
  - String:          "\n"
  - String:          IMUL32rmi
  - String:          ': '
  - INST_IMUL32rmi:  '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOVSX64rm32
  - String:          ': '
  - INST_MOVSX64rm32: '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 7, Column: 32 }
Function:        bound_in_memory
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32ri
  - String:          ': '
  - INST_ADD32ri:    '1'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 9, Column: 1 }
Function:        bound_in_memory
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 6, Column: 0 }
Function:        bound_in_memory
Args:
  - NumInstructions: '19'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 10, Column: 0 }
Function:        until_nul
Args:
  - NumStackBytes:   '8'
  - String:          ' stack bytes in function '''
  - Function:        until_nul
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        until_nul
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 12, Column: 13 }
Function:        until_nul
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP8mi
  - String:          ': '
  - INST_CMP8mi:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 13, Column: 15 }
Function:        until_nul
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32rm
  - String:          ': '
  - INST_ADD32rm:    '1'
  - String:          "\n"
  - String:          AND8ri
  - String:          ': '
  - INST_AND8ri:     '1'
  - String:          "\n"
  - String:          CMP32ri
  - String:          ': '
  - INST_CMP32ri:    '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
  - String:          MOVSX32rm8
  - String:          ': '
  - INST_MOVSX32rm8: '1'
  - String:          "\n"
  - String:          MOVZX32rr8
  - String:          ': '
  - INST_MOVZX32rr8: '1'
  - String:          "\n"
  - String:          SETCCr
  - String:          ': '
  - INST_SETCCr:     '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 12, Column: 17 }
Function:        until_nul
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 14, Column: 12 }
Function:        until_nul
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 10, Column: 0 }
Function:        until_nul
Args:
  - NumInstructions: '22'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 16, Column: 0 }
Function:        search
Args:
  - NumStackBytes:   '8'
  - String:          ' stack bytes in function '''
  - Function:        search
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '2'
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 17, Column: 21 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32rm
  - String:          ': '
  - INST_CMP32rm:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 18, Column: 13 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32rm
  - String:          ': '
  - INST_CMP32rm:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
  - String:          MOVSX64rm32
  - String:          ': '
  - INST_MOVSX64rm32: '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 18, Column: 24 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 18, Column: 21 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 17, Column: 29 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32ri
  - String:          ': '
  - INST_ADD32ri:    '1'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 19, Column: 5 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 20, Column: 1 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 16, Column: 0 }
Function:        search
Args:
  - NumInstructions: '25'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 21, Column: 0 }
Function:        compare
Args:
  - NumStackBytes:   '8'
  - String:          ' stack bytes in function '''
  - Function:        compare
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '2'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 22, Column: 13 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '2'
  - String:          "\n"
  - String:          MOVSX32rm8
  - String:          ': '
  - INST_MOVSX32rm8: '2'
  - String:          "\n"
  - String:          CMP32rr
  - String:          ': '
  - INST_CMP32rr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 23, Column: 15 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP8mi
  - String:          ': '
  - INST_CMP8mi:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 23, Column: 18 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 24, Column: 14 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32ri
  - String:          ': '
  - INST_CMP32ri:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
  - String:          MOVSX32rm8
  - String:          ': '
  - INST_MOVSX32rm8: '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 24, Column: 24 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 25, Column: 5 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 22, Column: 23 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '2'
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '2'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '2'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 26, Column: 5 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 27, Column: 1 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 21, Column: 0 }
Function:        compare
Args:
  - NumInstructions: '33'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 28, Column: 0 }
Function:        copy_until
Args:
  - NumStackBytes:   '8'
  - String:          ' stack bytes in function '''
  - Function:        copy_until
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '2'
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 29, Column: 21 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32rm
  - String:          ': '
  - INST_CMP32rm:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 30, Column: 14 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP8mi
  - String:          ': '
  - INST_CMP8mi:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
  - String:          MOVSX64rm32
  - String:          ': '
  - INST_MOVSX64rm32: '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 30, Column: 23 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 31, Column: 17 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '2'
  - String:          "\n"
  - String:          MOVSX64rm32
  - String:          ': '
  - INST_MOVSX64rm32: '2'
  - String:          "\n"
  - String:          MOV8mr
  - String:          ': '
  - INST_MOV8mr:     '1'
  - String:          "\n"
  - String:          MOV8rm
  - String:          ': '
  - INST_MOV8rm:     '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 29, Column: 29 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32ri
  - String:          ': '
  - INST_ADD32ri:    '1'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 33, Column: 5 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 34, Column: 1 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 28, Column: 0 }
Function:        copy_until
Args:
  - NumInstructions: '29'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 35, Column: 0 }
Function:        walk
Args:
  - NumStackBytes:   '8'
  - String:          ' stack bytes in function '''
  - Function:        walk
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        walk
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 37, Column: 5 }
Function:        walk
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP64mi32
  - String:          ': '
  - INST_CMP64mi32:  '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 38, Column: 16 }
Function:        walk
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32rm
  - String:          ': '
  - INST_ADD32rm:    '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 37, Column: 19 }
Function:        walk
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '2'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 39, Column: 12 }
Function:        walk
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 35, Column: 0 }
Function:        walk
Args:
  - NumInstructions: '17'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 41, Column: 0 }
Function:        with_call
Args:
  - NumStackBytes:   '24'
  - String:          ' stack bytes in function '''
  - Function:        with_call
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        with_call
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
  - String:          SUB64ri32
  - String:          ': '
  - INST_SUB64ri32:  '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 42, Column: 21 }
Function:        with_call
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32rm
  - String:          ': '
  - INST_CMP32rm:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 43, Column: 22 }
Function:        with_call
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '2'
  - String:          "\n"
  - String:          MOVSX64rm32
  - String:          ': '
  - INST_MOVSX64rm32: '2'
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 42, Column: 29 }
Function:        with_call
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32ri
  - String:          ': '
  - INST_ADD32ri:    '1'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 44, Column: 1 }
Function:        with_call
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 41, Column: 0 }
Function:        with_call
Args:
  - NumInstructions: '24'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 45, Column: 0 }
Function:        scale
Args:
  - NumStackBytes:   '8'
  - String:          ' stack bytes in function '''
  - Function:        scale
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        scale
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '2'
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 46, Column: 21 }
Function:        scale
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32rm
  - String:          ': '
  - INST_CMP32rm:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 47, Column: 16 }
Function:        scale
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '2'
  - String:          "\n"
  - String:          MOVSX64rm32
  - String:          ': '
  - INST_MOVSX64rm32: '2'
  - String:          "\n"
  - String:          ADD32ri
  - String:          ': '
  - INST_ADD32ri:    '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 46, Column: 29 }
Function:        scale
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32ri
  - String:          ': '
  - INST_ADD32ri:    '1'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 48, Column: 1 }
Function:        scale
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 45, Column: 0 }
Function:        scale
Args:
  - NumInstructions: '22'
  - String:          ' instructions in function'
...
--- !Missed
Pass:            sdagisel
Name:            FastISelFailure
DebugLoc:        { File: shapes.c, Line: 51, Column: 9 }
Function:        interpret
Args:
  - String:          FastISel missed terminator
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 49, Column: 0 }
Function:        interpret
Args:
  - NumStackBytes:   '40'
  - String:          ' stack bytes in function '''
  - Function:        interpret
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
  - String:          SUB64ri32
  - String:          ': '
  - INST_SUB64ri32:  '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 51, Column: 22 }
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '2'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '1'
  - String:          "\n"
  - String:          SUB64ri32
  - String:          ': '
  - INST_SUB64ri32:  '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD64rr
  - String:          ': '
  - INST_ADD64rr:    '1'
  - String:          "\n"
  - String:          JMP64r
  - String:          ': '
  - INST_JMP64r:     '1'
  - String:          "\n"
  - String:          LEA64r
  - String:          ': '
  - INST_LEA64r:     '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
  - String:          MOVSX64rm32
  - String:          ': '
  - INST_MOVSX64rm32: '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 52, Column: 24 }
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 53, Column: 27 }
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 54, Column: 22 }
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          IMUL32rm
  - String:          ': '
  - INST_IMUL32rm:   '1'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 55, Column: 22 }
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
  - String:          SUB32rr
  - String:          ': '
  - INST_SUB32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 50, Column: 5 }
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 49, Column: 0 }
Function:        interpret
Args:
  - NumInstructions: '38'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 58, Column: 0 }
Function:        same_letters
Args:
  - NumStackBytes:   '8'
  - String:          ' stack bytes in function '''
  - Function:        same_letters
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '3'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 59, Column: 12 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '4'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '2'
  - String:          "\n"
  - String:          CMP32rm
  - String:          ': '
  - INST_CMP32rm:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 60, Column: 15 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP8mi
  - String:          ': '
  - INST_CMP8mi:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 60, Column: 18 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV32mi
  - String:          ': '
  - INST_MOV32mi:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 60, Column: 15 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 59, Column: 35 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '2'
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '2'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '2'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 61, Column: 12 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '4'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '2'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          SUB32rm
  - String:          ': '
  - INST_SUB32rm:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 62, Column: 1 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 58, Column: 0 }
Function:        same_letters
Args:
  - NumInstructions: '39'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 63, Column: 0 }
Function:        nth
Args:
  - NumStackBytes:   '8'
  - String:          ' stack bytes in function '''
  - Function:        nth
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '2'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 64, Column: 12 }
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP64mi32
  - String:          ': '
  - INST_CMP64mi32:  '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV8mr
  - String:          ': '
  - INST_MOV8mr:     '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 64, Column: 17 }
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32rm
  - String:          ': '
  - INST_CMP32rm:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
  - String:          MOV8mr
  - String:          ': '
  - INST_MOV8mr:     '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 64, Column: 38 }
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          CMP64ri32
  - String:          ': '
  - INST_CMP64ri32:  '1'
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          MOV8mr
  - String:          ': '
  - INST_MOV8mr:     '1'
  - String:          "\n"
  - String:          SETCCr
  - String:          ': '
  - INST_SETCCr:     '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV8rm
  - String:          ': '
  - INST_MOV8rm:     '1'
  - String:          "\n"
  - String:          TEST8ri
  - String:          ': '
  - INST_TEST8ri:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 65, Column: 13 }
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '2'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          MOV64mr
  - String:          ': '
  - INST_MOV64mr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 66, Column: 12 }
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 63, Column: 0 }
Function:        nth
Args:
  - NumInstructions: '33'
  - String:          ' instructions in function'
...
