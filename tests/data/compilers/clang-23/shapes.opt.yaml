--- !Missed
Pass:            licm
Name:            LoadWithLoopInvariantAddressInvalidated
DebugLoc:        { File: shapes.c, Line: 7, Column: 28 }
Function:        bound_in_memory
Args:
  - String:          failed to move load with loop-invariant address because the loop may invalidate its value
...
--- !Passed
Pass:            licm
Name:            Hoisted
DebugLoc:        { File: shapes.c, Line: 8, Column: 12 }
Function:        bound_in_memory
Args:
  - String:          'hoisting '
  - Inst:            getelementptr
    DebugLoc:        { File: shapes.c, Line: 8, Column: 12 }
...
--- !Passed
Pass:            licm
Name:            Hoisted
DebugLoc:        { File: shapes.c, Line: 8, Column: 12 }
Function:        bound_in_memory
Args:
  - String:          'hoisting '
  - Inst:            load
    DebugLoc:        { File: shapes.c, Line: 8, Column: 12 }
...
--- !Missed
Pass:            licm
Name:            LoadWithLoopInvariantAddressInvalidated
DebugLoc:        { File: shapes.c, Line: 7, Column: 28 }
Function:        bound_in_memory
Args:
  - String:          failed to move load with loop-invariant address because the loop may invalidate its value
...
--- !Missed
Pass:            gvn
Name:            LoadClobbered
DebugLoc:        { File: shapes.c, Line: 7, Column: 28 }
Function:        bound_in_memory
Args:
  - String:          'load of type '
  - Type:            i32
  - String:          ' not eliminated'
  - String:          ' in favor of '
  - OtherAccess:     load
    DebugLoc:        { File: shapes.c, Line: 7, Column: 28 }
  - String:          ' because it is clobbered by '
  - ClobberedBy:     store
    DebugLoc:        { File: shapes.c, Line: 8, Column: 17 }
...
--- !Missed
Pass:            licm
Name:            LoadWithLoopInvariantAddressInvalidated
DebugLoc:        { File: shapes.c, Line: 7, Column: 28 }
Function:        bound_in_memory
Args:
  - String:          failed to move load with loop-invariant address because the loop may invalidate its value
...
--- !Missed
Pass:            dfa-jump-threading
Name:            SwitchNotPredictable
DebugLoc:        { File: shapes.c, Line: 23, Column: 13 }
Function:        compare
Args:
  - String:          Switch instruction is not predictable.
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: shapes.c, Line: 43, Column: 16 }
Function:        with_call
Args:
  - Callee:          other
    DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          with_call
    DebugLoc:        { File: shapes.c, Line: 41, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Passed
Pass:            TTI
Name:            DontUnroll
DebugLoc:        { File: shapes.c, Line: 42, Column: 5 }
Function:        with_call
Args:
  - String:          'advising against unrolling the loop because it contains a '
  - Call:            call
    DebugLoc:        { File: shapes.c, Line: 43, Column: 16 }
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: shapes.c, Line: 53, Column: 21 }
Function:        interpret
Args:
  - Callee:          other
    DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          interpret
    DebugLoc:        { File: shapes.c, Line: 49, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: shapes.c, Line: 54, Column: 22 }
Function:        interpret
Args:
  - Callee:          other
    DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          interpret
    DebugLoc:        { File: shapes.c, Line: 49, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: shapes.c, Line: 55, Column: 22 }
Function:        interpret
Args:
  - Callee:          other
    DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          interpret
    DebugLoc:        { File: shapes.c, Line: 49, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Passed
Pass:            TTI
Name:            DontUnroll
DebugLoc:        { File: shapes.c, Line: 50, Column: 5 }
Function:        interpret
Args:
  - String:          'advising against unrolling the loop because it contains a '
  - Call:            call
    DebugLoc:        { File: shapes.c, Line: 55, Column: 22 }
...
--- !Missed
Pass:            gvn
Name:            LoadClobbered
DebugLoc:        { File: shapes.c, Line: 51, Column: 17 }
Function:        interpret
Args:
  - String:          'load of type '
  - Type:            i8
  - String:          ' not eliminated'
  - String:          ' because it is clobbered by '
  - ClobberedBy:     call
    DebugLoc:        { File: shapes.c, Line: 53, Column: 21 }
...
--- !Missed
Pass:            gvn
Name:            LoadClobbered
DebugLoc:        { File: shapes.c, Line: 51, Column: 17 }
Function:        interpret
Args:
  - String:          'load of type '
  - Type:            i8
  - String:          ' not eliminated'
  - String:          ' because it is clobbered by '
  - ClobberedBy:     call
    DebugLoc:        { File: shapes.c, Line: 54, Column: 22 }
...
--- !Missed
Pass:            gvn
Name:            LoadClobbered
DebugLoc:        { File: shapes.c, Line: 51, Column: 17 }
Function:        interpret
Args:
  - String:          'load of type '
  - Type:            i8
  - String:          ' not eliminated'
  - String:          ' because it is clobbered by '
  - ClobberedBy:     call
    DebugLoc:        { File: shapes.c, Line: 55, Column: 22 }
...
--- !Missed
Pass:            gvn
Name:            LoadClobbered
DebugLoc:        { File: shapes.c, Line: 51, Column: 17 }
Function:        interpret
Args:
  - String:          'load of type '
  - Type:            i8
  - String:          ' not eliminated'
  - String:          ' because it is clobbered by '
  - ClobberedBy:     call
    DebugLoc:        { File: shapes.c, Line: 53, Column: 21 }
...
--- !Missed
Pass:            gvn
Name:            LoadClobbered
DebugLoc:        { File: shapes.c, Line: 51, Column: 17 }
Function:        interpret
Args:
  - String:          'load of type '
  - Type:            i8
  - String:          ' not eliminated'
  - String:          ' because it is clobbered by '
  - ClobberedBy:     call
    DebugLoc:        { File: shapes.c, Line: 54, Column: 22 }
...
--- !Missed
Pass:            gvn
Name:            LoadClobbered
DebugLoc:        { File: shapes.c, Line: 51, Column: 17 }
Function:        interpret
Args:
  - String:          'load of type '
  - Type:            i8
  - String:          ' not eliminated'
  - String:          ' because it is clobbered by '
  - ClobberedBy:     call
    DebugLoc:        { File: shapes.c, Line: 55, Column: 22 }
...
--- !Missed
Pass:            dfa-jump-threading
Name:            SwitchNotPredictable
DebugLoc:        { File: shapes.c, Line: 51, Column: 9 }
Function:        interpret
Args:
  - String:          Switch instruction is not predictable.
...
--- !Analysis
Pass:            loop-vectorize
Name:            UnsupportedUncountableLoop
DebugLoc:        { File: shapes.c, Line: 7, Column: 5 }
Function:        bound_in_memory
Args:
  - String:          'loop not vectorized: '
  - String:          Cannot vectorize uncountable loop
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: shapes.c, Line: 7, Column: 5 }
Function:        bound_in_memory
Args:
  - String:          loop not vectorized
...
--- !Missed
Pass:            licm
Name:            LoadWithLoopInvariantAddressInvalidated
DebugLoc:        { File: shapes.c, Line: 7, Column: 28 }
Function:        bound_in_memory
Args:
  - String:          failed to move load with loop-invariant address because the loop may invalidate its value
...
--- !Analysis
Pass:            loop-vectorize
Name:            UnsupportedUncountableLoop
DebugLoc:        { File: shapes.c, Line: 12, Column: 5 }
Function:        until_nul
Args:
  - String:          'loop not vectorized: '
  - String:          Cannot vectorize uncountable loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantComputeNumberOfIterations
DebugLoc:        { File: shapes.c, Line: 12, Column: 5 }
Function:        until_nul
Args:
  - String:          'loop not vectorized: '
  - String:          could not determine number of loop iterations
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: shapes.c, Line: 12, Column: 5 }
Function:        until_nul
Args:
  - String:          loop not vectorized
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotBeneficial
DebugLoc:        { File: shapes.c, Line: 12, Column: 5 }
Function:        until_nul
Args:
  - String:          'List vectorization was possible but not beneficial with cost '
  - Cost:            '0'
  - String:          ' >= '
  - Treshold:        '0'
...
--- !Missed
Pass:            loop-vectorize
Name:            VectorizationNotBeneficial
DebugLoc:        { File: shapes.c, Line: 17, Column: 5 }
Function:        search
Args:
  - String:          the cost-model indicates that vectorization is not beneficial
...
--- !Missed
Pass:            loop-vectorize
Name:            InterleavingNotBeneficial
DebugLoc:        { File: shapes.c, Line: 17, Column: 5 }
Function:        search
Args:
  - String:          the cost-model indicates that interleaving is not beneficial
...
--- !Analysis
Pass:            loop-vectorize
Name:            LoopContainsUnsupportedSwitch
DebugLoc:        { File: shapes.c, Line: 23, Column: 13 }
Function:        compare
Args:
  - String:          'loop not vectorized: '
  - String:          Loop contains an unsupported switch
...
--- !Analysis
Pass:            loop-vectorize
Name:            NonReductionValueUsedOutsideLoop
DebugLoc:        { File: shapes.c, Line: 22, Column: 5 }
Function:        compare
Args:
  - String:          'loop not vectorized: '
  - String:          value that could not be identified as reduction is used outside the loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            EarlyExitTooManySuccessors
DebugLoc:        { File: shapes.c, Line: 22, Column: 5 }
Function:        compare
Args:
  - String:          'loop not vectorized: '
  - String:          Incorrect number of successors from early exiting block
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantComputeNumberOfIterations
DebugLoc:        { File: shapes.c, Line: 22, Column: 5 }
Function:        compare
Args:
  - String:          'loop not vectorized: '
  - String:          could not determine number of loop iterations
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: shapes.c, Line: 22, Column: 5 }
Function:        compare
Args:
  - String:          loop not vectorized
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
DebugLoc:        { File: shapes.c, Line: 22, Column: 12 }
Function:        compare
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotBeneficial
Function:        compare
Args:
  - String:          'List vectorization was possible but not beneficial with cost '
  - Cost:            '0'
  - String:          ' >= '
  - Treshold:        '0'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
DebugLoc:        { File: shapes.c, Line: 22, Column: 12 }
Function:        compare
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
--- !Analysis
Pass:            loop-vectorize
Name:            NoConditionLoadForEarlyExitLoop
DebugLoc:        { File: shapes.c, Line: 29, Column: 5 }
Function:        copy_until
Args:
  - String:          'loop not vectorized: '
  - String:          Early exit loop with store but no supported condition load
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: shapes.c, Line: 29, Column: 5 }
Function:        copy_until
Args:
  - String:          loop not vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            NonReductionValueUsedOutsideLoop
DebugLoc:        { File: shapes.c, Line: 37, Column: 5 }
Function:        walk
Args:
  - String:          'loop not vectorized: '
  - String:          value that could not be identified as reduction is used outside the loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            NoInductionVariable
DebugLoc:        { File: shapes.c, Line: 37, Column: 5 }
Function:        walk
Args:
  - String:          'loop not vectorized: '
  - String:          loop induction variable could not be identified
...
--- !Analysis
Pass:            loop-vectorize
Name:            UnsupportedUncountableLoop
DebugLoc:        { File: shapes.c, Line: 37, Column: 5 }
Function:        walk
Args:
  - String:          'loop not vectorized: '
  - String:          Cannot vectorize uncountable loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantComputeNumberOfIterations
DebugLoc:        { File: shapes.c, Line: 37, Column: 5 }
Function:        walk
Args:
  - String:          'loop not vectorized: '
  - String:          could not determine number of loop iterations
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: shapes.c, Line: 37, Column: 5 }
Function:        walk
Args:
  - String:          loop not vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeLibcall
DebugLoc:        { File: shapes.c, Line: 43, Column: 16 }
Function:        with_call
Args:
  - String:          'loop not vectorized: '
  - String:          call instruction cannot be vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeInstruction
DebugLoc:        { File: shapes.c, Line: 43, Column: 16 }
Function:        with_call
Args:
  - String:          'loop not vectorized: '
  - String:          instruction cannot be vectorized
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: shapes.c, Line: 42, Column: 5 }
Function:        with_call
Args:
  - String:          loop not vectorized
...
--- !Passed
Pass:            TTI
Name:            DontUnroll
DebugLoc:        { File: shapes.c, Line: 42, Column: 5 }
Function:        with_call
Args:
  - String:          'advising against unrolling the loop because it contains a '
  - Call:            call
    DebugLoc:        { File: shapes.c, Line: 43, Column: 16 }
...
--- !Passed
Pass:            loop-vectorize
Name:            Vectorized
DebugLoc:        { File: shapes.c, Line: 46, Column: 5 }
Function:        scale
Args:
  - String:          'vectorized '
  - String:          ''
  - String:          'loop (vectorization width: '
  - VectorizationFactor: '4'
  - String:          ', interleaved count: '
  - InterleaveCount: '2'
  - String:          ')'
...
--- !Analysis
Pass:            loop-vectorize
Name:            LoopContainsUnsupportedSwitch
DebugLoc:        { File: shapes.c, Line: 51, Column: 9 }
Function:        interpret
Args:
  - String:          'loop not vectorized: '
  - String:          Loop contains an unsupported switch
...
--- !Analysis
Pass:            loop-vectorize
Name:            NonReductionValueUsedOutsideLoop
DebugLoc:        { File: shapes.c, Line: 50, Column: 14 }
Function:        interpret
Args:
  - String:          'loop not vectorized: '
  - String:          value that could not be identified as reduction is used outside the loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeLibcall
DebugLoc:        { File: shapes.c, Line: 55, Column: 22 }
Function:        interpret
Args:
  - String:          'loop not vectorized: '
  - String:          call instruction cannot be vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeLibcall
DebugLoc:        { File: shapes.c, Line: 54, Column: 22 }
Function:        interpret
Args:
  - String:          'loop not vectorized: '
  - String:          call instruction cannot be vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeLibcall
DebugLoc:        { File: shapes.c, Line: 53, Column: 21 }
Function:        interpret
Args:
  - String:          'loop not vectorized: '
  - String:          call instruction cannot be vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            UnsupportedUncountableLoop
DebugLoc:        { File: shapes.c, Line: 50, Column: 5 }
Function:        interpret
Args:
  - String:          'loop not vectorized: '
  - String:          Cannot vectorize uncountable loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantComputeNumberOfIterations
DebugLoc:        { File: shapes.c, Line: 50, Column: 5 }
Function:        interpret
Args:
  - String:          'loop not vectorized: '
  - String:          could not determine number of loop iterations
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: shapes.c, Line: 50, Column: 5 }
Function:        interpret
Args:
  - String:          loop not vectorized
...
--- !Passed
Pass:            TTI
Name:            DontUnroll
DebugLoc:        { File: shapes.c, Line: 50, Column: 10 }
Function:        interpret
Args:
  - String:          'advising against unrolling the loop because it contains a '
  - Call:            call
    DebugLoc:        { File: shapes.c, Line: 55, Column: 22 }
...
--- !Analysis
Pass:            loop-vectorize
Name:            NonReductionValueUsedOutsideLoop
DebugLoc:        { File: shapes.c, Line: 59, Column: 5 }
Function:        same_letters
Args:
  - String:          'loop not vectorized: '
  - String:          value that could not be identified as reduction is used outside the loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            UnknownLatchExitCountEarlyExitLoop
DebugLoc:        { File: shapes.c, Line: 59, Column: 5 }
Function:        same_letters
Args:
  - String:          'loop not vectorized: '
  - String:          Cannot vectorize early exit loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantComputeNumberOfIterations
DebugLoc:        { File: shapes.c, Line: 59, Column: 5 }
Function:        same_letters
Args:
  - String:          'loop not vectorized: '
  - String:          could not determine number of loop iterations
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: shapes.c, Line: 59, Column: 5 }
Function:        same_letters
Args:
  - String:          loop not vectorized
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
DebugLoc:        { File: shapes.c, Line: 59, Column: 12 }
Function:        same_letters
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
DebugLoc:        { File: shapes.c, Line: 59, Column: 12 }
Function:        same_letters
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
DebugLoc:        { File: shapes.c, Line: 59, Column: 12 }
Function:        same_letters
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
DebugLoc:        { File: shapes.c, Line: 59, Column: 12 }
Function:        same_letters
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
DebugLoc:        { File: shapes.c, Line: 59, Column: 12 }
Function:        same_letters
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotBeneficial
DebugLoc:        { File: shapes.c, Line: 59, Column: 12 }
Function:        same_letters
Args:
  - String:          'List vectorization was possible but not beneficial with cost '
  - Cost:            '0'
  - String:          ' >= '
  - Treshold:        '0'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotBeneficial
Function:        same_letters
Args:
  - String:          'List vectorization was possible but not beneficial with cost '
  - Cost:            '0'
  - String:          ' >= '
  - Treshold:        '0'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotPossible
DebugLoc:        { File: shapes.c, Line: 59, Column: 12 }
Function:        same_letters
Args:
  - String:          'Cannot SLP vectorize list: vectorization was impossible'
  - String:          ' with available vectorization factors'
...
--- !Missed
Pass:            slp-vectorizer
Name:            NotBeneficial
DebugLoc:        { File: shapes.c, Line: 59, Column: 12 }
Function:        same_letters
Args:
  - String:          'List vectorization was possible but not beneficial with cost '
  - Cost:            '0'
  - String:          ' >= '
  - Treshold:        '0'
...
--- !Analysis
Pass:            loop-vectorize
Name:            NonReductionValueUsedOutsideLoop
DebugLoc:        { File: shapes.c, Line: 64, Column: 5 }
Function:        nth
Args:
  - String:          'loop not vectorized: '
  - String:          value that could not be identified as reduction is used outside the loop
...
--- !Analysis
Pass:            loop-vectorize
Name:            UnknownLatchExitCountEarlyExitLoop
DebugLoc:        { File: shapes.c, Line: 64, Column: 5 }
Function:        nth
Args:
  - String:          'loop not vectorized: '
  - String:          Cannot vectorize early exit loop
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: shapes.c, Line: 64, Column: 5 }
Function:        nth
Args:
  - String:          loop not vectorized
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 6, Column: 0 }
Function:        bound_in_memory
Args:
  - NumStackBytes:   '0'
  - String:          ' stack bytes in function '''
  - Function:        bound_in_memory
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        bound_in_memory
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32mi
  - String:          ': '
  - INST_CMP32mi:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        bound_in_memory
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        bound_in_memory
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          LEA64_32r
  - String:          ': '
  - INST_LEA64_32r:  '1'
  - String:          "\n"
  - String:          MOV32mr
  - String:          ': '
  - INST_MOV32mr:    '1'
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '1'
  - String:          "\n"
  - String:          MOVSX64rm32
  - String:          ': '
  - INST_MOVSX64rm32: '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        bound_in_memory
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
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
  - NumInstructions: '12'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 10, Column: 0 }
Function:        until_nul
Args:
  - NumStackBytes:   '0'
  - String:          ' stack bytes in function '''
  - Function:        until_nul
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        until_nul
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '1'
  - String:          "\n"
  - String:          TEST8rr
  - String:          ': '
  - INST_TEST8rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        until_nul
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        until_nul
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32rr
  - String:          ': '
  - INST_ADD32rr:    '1'
  - String:          "\n"
  - String:          CMP8ri
  - String:          ': '
  - INST_CMP8ri:     '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '1'
  - String:          "\n"
  - String:          SETCCr
  - String:          ': '
  - INST_SETCCr:     '1'
  - String:          "\n"
  - String:          TEST8rr
  - String:          ': '
  - INST_TEST8rr:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        until_nul
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        until_nul
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 10, Column: 0 }
Function:        until_nul
Args:
  - NumInstructions: '16'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 16, Column: 0 }
Function:        search
Args:
  - NumStackBytes:   '0'
  - String:          ' stack bytes in function '''
  - Function:        search
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST32rr
  - String:          ': '
  - INST_TEST32rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32mr
  - String:          ': '
  - INST_CMP32mr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        search
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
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
  - NumInstructions: '13'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 21, Column: 0 }
Function:        compare
Args:
  - NumStackBytes:   '0'
  - String:          ' stack bytes in function '''
  - Function:        compare
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP8rm
  - String:          ': '
  - INST_CMP8rm:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST8rr
  - String:          ': '
  - INST_TEST8rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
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
  - String:          MOVZX32rr8
  - String:          ': '
  - INST_MOVZX32rr8: '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP8rm
  - String:          ': '
  - INST_CMP8rm:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          LEA64r
  - String:          ': '
  - INST_LEA64r:     '1'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '1'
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
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
Function:        compare
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 21, Column: 0 }
Function:        compare
Args:
  - NumInstructions: '19'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 28, Column: 0 }
Function:        copy_until
Args:
  - NumStackBytes:   '0'
  - String:          ' stack bytes in function '''
  - Function:        copy_until
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST32rr
  - String:          ': '
  - INST_TEST32rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '1'
  - String:          "\n"
  - String:          TEST8rr
  - String:          ': '
  - INST_TEST8rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV8mr
  - String:          ': '
  - INST_MOV8mr:     '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        copy_until
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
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
  - NumInstructions: '15'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 35, Column: 0 }
Function:        walk
Args:
  - NumStackBytes:   '0'
  - String:          ' stack bytes in function '''
  - Function:        walk
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        walk
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST64rr
  - String:          ': '
  - INST_TEST64rr:   '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        walk
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32rm
  - String:          ': '
  - INST_ADD32rm:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
  - String:          TEST64rr
  - String:          ': '
  - INST_TEST64rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        walk
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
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
  - NumInstructions: '8'
  - String:          ' instructions in function'
...
--- !Missed
Pass:            regalloc
Name:            SpillReloadCopies
DebugLoc:        { File: shapes.c, Line: 41, Column: 1 }
Function:        with_call
Args:
  - NumVRCopies:     '1'
  - String:          ' virtual registers copies '
  - TotalCopiesCost: '1.000000e+00'
  - String:          ' total copies cost '
  - String:          generated in function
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
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        with_call
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST32rr
  - String:          ': '
  - INST_TEST32rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        with_call
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '3'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        with_call
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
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
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        with_call
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '3'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        with_call
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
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
  - NumInstructions: '18'
  - String:          ' instructions in function'
...
--- !Missed
Pass:            regalloc
Name:            SpillReloadCopies
DebugLoc:        { File: shapes.c, Line: 45, Column: 1 }
Function:        scale
Args:
  - NumVRCopies:     '2'
  - String:          ' virtual registers copies '
  - TotalCopiesCost: '6.250000e-01'
  - String:          ' total copies cost '
  - String:          generated in function
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 45, Column: 0 }
Function:        scale
Args:
  - NumStackBytes:   '0'
  - String:          ' stack bytes in function '''
  - Function:        scale
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        scale
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST32rr
  - String:          ': '
  - INST_TEST32rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        scale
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
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        scale
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        scale
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          AND32ri
  - String:          ': '
  - INST_AND32ri:    '2'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '2'
  - String:          "\n"
  - String:          MOVDQArm
  - String:          ': '
  - INST_MOVDQArm:   '1'
  - String:          "\n"
  - String:          SHL64ri
  - String:          ': '
  - INST_SHL64ri:    '1'
  - String:          "\n"
  - String:          SHR32ri
  - String:          ': '
  - INST_SHR32ri:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        scale
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOVDQUmr
  - String:          ': '
  - INST_MOVDQUmr:   '2'
  - String:          "\n"
  - String:          MOVDQUrm
  - String:          ': '
  - INST_MOVDQUrm:   '2'
  - String:          "\n"
  - String:          PADDDrr
  - String:          ': '
  - INST_PADDDrr:    '2'
  - String:          "\n"
  - String:          ADD64ri32
  - String:          ': '
  - INST_ADD64ri32:  '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        scale
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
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
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        scale
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          ADD32ri
  - String:          ': '
  - INST_ADD32ri:    '1'
  - String:          "\n"
  - String:          CMP64rr
  - String:          ': '
  - INST_CMP64rr:    '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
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
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        scale
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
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
  - NumInstructions: '33'
  - String:          ' instructions in function'
...
--- !Missed
Pass:            regalloc
Name:            LoopSpillReloadCopies
DebugLoc:        { File: shapes.c, Line: 50, Column: 10 }
Function:        interpret
Args:
  - NumVRCopies:     '2'
  - String:          ' virtual registers copies '
  - TotalCopiesCost: '2.000000e+00'
  - String:          ' total copies cost '
  - String:          generated in loop
...
--- !Missed
Pass:            regalloc
Name:            SpillReloadCopies
DebugLoc:        { File: shapes.c, Line: 49, Column: 1 }
Function:        interpret
Args:
  - NumVRCopies:     '4'
  - String:          ' virtual registers copies '
  - TotalCopiesCost: '4.000000e+00'
  - String:          ' total copies cost '
  - String:          generated in function
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 49, Column: 0 }
Function:        interpret
Args:
  - NumStackBytes:   '24'
  - String:          ' stack bytes in function '''
  - Function:        interpret
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          PUSH64r
  - String:          ': '
  - INST_PUSH64r:    '3'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
  - String:          LEA64r
  - String:          ': '
  - INST_LEA64r:     '1'
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          IMUL32rr
  - String:          ': '
  - INST_IMUL32rr:   '1'
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP64ri32
  - String:          ': '
  - INST_CMP64ri32:  '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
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
  - String:          MOVSX64rm32
  - String:          ': '
  - INST_MOVSX64rm32: '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '2'
  - String:          "\n"
  - String:          CALL64pcrel32
  - String:          ': '
  - INST_CALL64pcrel32: '1'
  - String:          "\n"
  - String:          JMP_1
  - String:          ': '
  - INST_JMP_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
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
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
  - String:          SUB32rr
  - String:          ': '
  - INST_SUB32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        interpret
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          POP64r
  - String:          ': '
  - INST_POP64r:     '3'
  - String:          "\n"
  - String:          MOV32rr
  - String:          ': '
  - INST_MOV32rr:    '1'
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 49, Column: 0 }
Function:        interpret
Args:
  - NumInstructions: '30'
  - String:          ' instructions in function'
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 58, Column: 0 }
Function:        same_letters
Args:
  - NumStackBytes:   '0'
  - String:          ' stack bytes in function '''
  - Function:        same_letters
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '2'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '2'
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
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32ri
  - String:          ': '
  - INST_MOV32ri:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST8rr
  - String:          ': '
  - INST_TEST8rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV32rm
  - String:          ': '
  - INST_MOV32rm:    '2'
  - String:          "\n"
  - String:          MOVZX32rm8
  - String:          ': '
  - INST_MOVZX32rm8: '2'
  - String:          "\n"
  - String:          CMP32rr
  - String:          ': '
  - INST_CMP32rr:    '1'
  - String:          "\n"
  - String:          INC64r
  - String:          ': '
  - INST_INC64r:     '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
  - String:          SUB32rr
  - String:          ': '
  - INST_SUB32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        same_letters
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          RET64
  - String:          ': '
  - INST_RET64:      '1'
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionCount
DebugLoc:        { File: shapes.c, Line: 58, Column: 0 }
Function:        same_letters
Args:
  - NumInstructions: '20'
  - String:          ' instructions in function'
...
--- !Missed
Pass:            regalloc
Name:            SpillReloadCopies
DebugLoc:        { File: shapes.c, Line: 63, Column: 1 }
Function:        nth
Args:
  - NumVRCopies:     '1'
  - String:          ' virtual registers copies '
  - TotalCopiesCost: '1.000000e+00'
  - String:          ' total copies cost '
  - String:          generated in function
...
--- !Analysis
Pass:            prolog-epilog
Name:            StackSize
DebugLoc:        { File: shapes.c, Line: 63, Column: 0 }
Function:        nth
Args:
  - NumStackBytes:   '0'
  - String:          ' stack bytes in function '''
  - Function:        nth
  - String:          ''''
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST64rr
  - String:          ': '
  - INST_TEST64rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          MOV64rr
  - String:          ': '
  - INST_MOV64rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          CMP32mr
  - String:          ': '
  - INST_CMP32mr:    '1'
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          SETCCr
  - String:          ': '
  - INST_SETCCr:     '1'
  - String:          "\n"
  - String:          SUB64ri32
  - String:          ': '
  - INST_SUB64ri32:  '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          TEST8rr
  - String:          ': '
  - INST_TEST8rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          JCC_1
  - String:          ': '
  - INST_JCC_1:      '1'
  - String:          "\n"
  - String:          MOV64rm
  - String:          ': '
  - INST_MOV64rm:    '1'
  - String:          "\n"
  - String:          TEST64rr
  - String:          ': '
  - INST_TEST64rr:   '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
  - String:          "\n"
  - String:          XOR32rr
  - String:          ': '
  - INST_XOR32rr:    '1'
  - String:          "\n"
...
--- !Analysis
Pass:            asm-printer
Name:            InstructionMix
DebugLoc:        { File: shapes.c, Line: 0, Column: 0 }
Function:        nth
Args:
  - String:          'BasicBlock: '
  - BasicBlock:      ''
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
  - NumInstructions: '14'
  - String:          ' instructions in function'
...
