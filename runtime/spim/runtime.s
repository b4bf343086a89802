# Generated from platform.c by generate.py. Do not edit.

rt.object_at:	# 15 instructions
	la	$a2, rt.heap
	sll	$v0, $a0, 5
	lw	$v1, 36($a2)
	addu	$v1, $v1, $v0
	lhu	$v0, 20($v1)
	mul	$v0, $v0, $a1
	sll	$v0, $v0, 2
	lhu	$v1, 22($v1)
	sll	$a0, $a0, 11
	addu	$v1, $v1, $a0
	addu	$v0, $v0, $v1
	lw	$v1, 0($a2)
	addu	$v0, $v1, $v0
	jr	$ra

rt.available_blocks:	# 10 instructions
	la	$a0, rt.heap
	lw	$v1, 4($a0)
	lw	$v0, 8($a0)
	lw	$a0, 28($a0)
	addu	$v0, $v0, $a0
	sltu	$a0, $v1, $v0
	movn	$v0, $v1, $a0
	subu	$v0, $v1, $v0
	jr	$ra

rt.free_block:	# 22 instructions
	la	$v0, rt.heap
	lw	$v1, 36($v0)
	sll	$a1, $a0, 5
	addu	$v1, $v1, $a1
	lw	$a2, 8($v1)
	lw	$a3, 32($v0)
	move	$v1, $zero
rt.L4:
	bne	$v1, $a2, rt.L5
	lw	$a1, 8($v0)
	subu	$v1, $a1, $v1
	sw	$v1, 8($v0)
	lw	$v1, 20($v0)
	sltu	$a1, $a0, $v1
	movn	$v1, $a0, $a1
	sw	$v1, 20($v0)
	jr	$ra
rt.L5:
	addu	$a1, $v1, $a0
	addu	$a1, $a3, $a1
	sb	$zero, 0($a1)
	addiu	$v1, $v1, 1
	b	rt.L4

rt.close_run:	# 12 instructions
	la	$v0, tiger_state
	lw	$a0, 0($v0)
	lw	$v1, rt.nursery+12
	sltu	$a1, $a0, $v1
	beq	$a1, $zero, rt.L7
	li	$a1, 1
	sw	$a1, 0($a0)
rt.L7:
	sw	$v1, 4($v0)
	sw	$v1, 0($v0)
	jr	$ra

rt.rescan_later:	# 18 instructions
	la	$v0, rt.heap
	lw	$v1, 0($v0)
	subu	$a0, $a0, $v1
	srl	$a0, $a0, 11
	sll	$a0, $a0, 5
	lw	$v0, 36($v0)
	addu	$v0, $v0, $a0
	lbu	$v1, 27($v0)
	bne	$v1, $zero, rt.L8
	li	$v1, 1
	sb	$v1, 27($v0)
	la	$v1, rt.grey
	lw	$a0, 12($v1)
	sw	$a0, 4($v0)
	sw	$v0, 12($v1)
rt.L8:
	jr	$ra

rt.set_budget:	# 24 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	la	$a2, rt.pace
	lw	$v0, rt.traced+8
	lw	$a1, 0($a2)
	sltu	$v1, $a1, $v0
	movn	$a1, $v0, $v1
	jal	rt.available_blocks
	srl	$v0, $v0, 1
	li	$v1, 1
	movz	$v0, $v1, $v0
	sll	$v0, $v0, 11
	sltu	$v1, $a1, $v0
	movn	$v0, $a1, $v1
	sw	$v0, 4($a2)
	sw	$zero, rt.nursery+16
	sw	$zero, rt.heap+24
	lw	$ra, 20($sp)
	addiu	$sp, $sp, 24
	jr	$ra

rt.write_all:	# 34 instructions
	move	$a3, $a1
	move	$v1, $a2
	addiu	$a0, $a0, -1
	sll	$a0, $a0, 2
	la	$t1, tiger_streams
	addu	$t1, $t1, $a0
	li	$t2, 1
rt.L13:
	bne	$v1, $zero, rt.L17
	li	$v0, 1
	jr	$ra
rt.L17:
	lw	$a0, 0($t1)
	beq	$a0, $t2, rt.L18
	li	$v0, 15
	move	$a1, $a3
	move	$a2, $v1
	syscall
rt.L15:
	bltz	$v0, rt.L19
	addu	$a3, $a3, $v0
	subu	$v1, $v1, $v0
	b	rt.L13
rt.L18:
	move	$t0, $zero
rt.L14:
	addu	$a0, $a3, $t0
	li	$v0, 11
	lbu	$a0, 0($a0)
	move	$a1, $zero
	move	$a2, $zero
	syscall
	addiu	$t0, $t0, 1
	bne	$v1, $t0, rt.L14
	move	$v0, $v1
	b	rt.L15
rt.L19:
	move	$v0, $zero
	jr	$ra

rt.platform_commit:	# 13 instructions
	move	$a3, $a0
	li	$v0, 9
	move	$a0, $zero
	move	$a1, $zero
	move	$a2, $zero
	syscall
	move	$a0, $v0
	sltu	$v0, $v0, $a3
	beq	$v0, $zero, rt.L21
	li	$v0, 9
	subu	$a0, $a3, $a0
	syscall
rt.L21:
	jr	$ra

rt.claim_blocks:	# 65 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sw	$s2, 24($sp)
	sw	$s1, 20($sp)
	sw	$s0, 16($sp)
	move	$t0, $a0
	move	$s1, $a1
	move	$t1, $a2
	move	$s0, $a3
	la	$v1, rt.heap
	addu	$v0, $a0, $a1
	lw	$a0, 16($v1)
	sltu	$a1, $a0, $v0
	movn	$a0, $v0, $a1
	sw	$a0, 16($v1)
	sll	$a0, $a0, 11
	lw	$v0, 0($v1)
	addu	$a0, $v0, $a0
	jal	rt.platform_commit
	lw	$v0, 8($v1)
	addu	$v0, $s1, $v0
	sw	$v0, 8($v1)
	lw	$a0, 12($v1)
	sltu	$a1, $a0, $v0
	movn	$a0, $v0, $a1
	sw	$a0, 12($v1)
	lw	$a1, 32($v1)
	addu	$a1, $a1, $t0
	sb	$t1, 0($a1)
	sll	$t0, $t0, 5
	lw	$a0, 36($v1)
	addu	$a0, $a0, $t0
	move	$v1, $a0
	li	$v0, 1
	li	$a3, 6
rt.L24:
	addiu	$v1, $v1, 32
	sltu	$a2, $v0, $s1
	bne	$a2, $zero, rt.L25
	lbu	$s2, 26($a0)
	li	$a2, 32
	move	$a1, $zero
	jal	rt.memset
	move	$a0, $v0
	sw	$s1, 8($v0)
	sh	$s0, 20($v0)
	sb	$s2, 26($v0)
	beq	$s0, $zero, rt.L23
	li	$v0, 65535
	divu	$zero, $v0, $s0
	mflo	$v0
	addiu	$v0, $v0, 1
	sw	$v0, 16($a0)
rt.L23:
	move	$v0, $a0
	lw	$ra, 28($sp)
	lw	$s2, 24($sp)
	lw	$s1, 20($sp)
	lw	$s0, 16($sp)
	addiu	$sp, $sp, 32
	jr	$ra
rt.L25:
	addu	$a2, $a1, $v0
	sb	$a3, 0($a2)
	sw	$v0, 8($v1)
	addiu	$v0, $v0, 1
	b	rt.L24

rt.take_block:	# 25 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	move	$a2, $a0
	jal	rt.available_blocks
	move	$v1, $v0
	move	$v0, $zero
	beq	$v1, $zero, rt.L31
	move	$a3, $a1
	la	$v1, rt.heap
	lw	$v0, 20($v1)
	lw	$t0, 32($v1)
rt.L33:
	addu	$a0, $t0, $v0
	lbu	$a1, 0($a0)
	move	$a0, $v0
	addiu	$v0, $v0, 1
	bne	$a1, $zero, rt.L33
	sw	$v0, 20($v1)
	li	$a1, 1
	jal	rt.claim_blocks
	li	$v1, 1
	sb	$v1, 26($v0)
rt.L31:
	lw	$ra, 20($sp)
	addiu	$sp, $sp, 24
	jr	$ra

rt.platform_exit:	# 15 instructions
	move	$v1, $a0
	lw	$a0, tiger_streams
	li	$v0, 1
	beq	$a0, $v0, rt.L39
	li	$v0, 11
	li	$a0, 4
	move	$a1, $zero
	move	$a2, $zero
	syscall
rt.L39:
	li	$v0, 17
	move	$a0, $v1
	move	$a1, $zero
	move	$a2, $zero
	syscall

rt.push_grey:	# 11 instructions
	move	$v1, $a0
	la	$a1, rt.grey
	lw	$v0, 4($a1)
	lw	$a2, 8($a1)
	bne	$v0, $a2, rt.L41
	j	rt.rescan_later
rt.L41:
	addiu	$a0, $v0, 4
	sw	$a0, 4($a1)
	sw	$v1, 0($v0)
	jr	$ra

rt.refill_class:	# 92 instructions
	addiu	$sp, $sp, -48
	sw	$ra, 44($sp)
	sw	$s5, 40($sp)
	sw	$s4, 36($sp)
	sw	$s3, 32($sp)
	sw	$s2, 28($sp)
	sw	$s1, 24($sp)
	sw	$s0, 20($sp)
	move	$s0, $a0
	move	$s5, $a1
	li	$s3, 2048
	sltiu	$s4, $a1, 17
	li	$s1, 32
	li	$s2, -1
rt.L48:
	lw	$v0, 16($s0)
	beq	$v0, $zero, rt.L43
	lw	$v0, 4($s0)
	addiu	$v0, $v0, 4
	sw	$v0, 4($s0)
	lw	$v1, 12($s0)
	sll	$v1, $v1, 5
	lw	$v0, 8($s0)
	addu	$v0, $v0, $v1
	sw	$v0, 8($s0)
rt.L44:
	lw	$v0, 16($s0)
	sltiu	$a0, $v0, 33
	move	$v1, $s1
	movn	$v1, $v0, $a0
	subu	$v0, $v0, $v1
	sw	$v0, 16($s0)
	lw	$v0, 4($s0)
	lw	$v0, 0($v0)
	nor	$v0, $zero, $v0
	subu	$v1, $s1, $v1
	srlv	$v1, $s2, $v1
	and	$v0, $v0, $v1
	sw	$v0, 0($s0)
	beq	$v0, $zero, rt.L48
	li	$v0, 1
rt.L47:
	lw	$ra, 44($sp)
	lw	$s5, 40($sp)
	lw	$s4, 36($sp)
	lw	$s3, 32($sp)
	lw	$s2, 28($sp)
	lw	$s1, 24($sp)
	lw	$s0, 20($sp)
	addiu	$sp, $sp, 48
	jr	$ra
rt.L43:
	lw	$a3, 20($s0)
	bne	$a3, $zero, rt.L45
	move	$a1, $s5
	bne	$s4, $zero, rt.L46
	addiu	$v0, $s5, -1
	clz	$v1, $v0
	li	$a0, 29
	subu	$a0, $a0, $v1
	li	$v1, 1
	sllv	$v1, $v1, $a0
	addu	$v0, $v0, $v1
	subu	$v1, $zero, $v1
	and	$a1, $v0, $v1
rt.L46:
	li	$a0, 4
	jal	rt.take_block
	move	$a3, $v0
	beq	$v0, $zero, rt.L50
	sh	$zero, 22($v0)
rt.L45:
	lw	$v0, 0($a3)
	sw	$v0, 20($s0)
	la	$v0, rt.heap
	lw	$a0, 36($v0)
	subu	$a0, $a3, $a0
	sra	$a0, $a0, 5
	sll	$v1, $a0, 6
	lw	$v0, 40($v0)
	addu	$v0, $v0, $v1
	sw	$v0, 4($s0)
	move	$a1, $zero
	jal	rt.object_at
	sw	$v0, 8($s0)
	lhu	$v0, 20($a3)
	sll	$v0, $v0, 2
	sw	$v0, 12($s0)
	lhu	$v1, 22($a3)
	subu	$v1, $s3, $v1
	divu	$zero, $v1, $v0
	mflo	$v0
	sw	$v0, 16($s0)
	b	rt.L44
rt.L50:
	move	$v0, $zero
	b	rt.L47

rt.copy_reaching_back:	# 34 instructions
	addiu	$sp, $sp, -40
	sw	$ra, 36($sp)
	sw	$s3, 32($sp)
	sw	$s2, 28($sp)
	sw	$s1, 24($sp)
	sw	$s0, 20($sp)
	move	$s1, $a0
	move	$s2, $a1
	move	$s0, $a2
	sltiu	$v0, $a2, 9
	move	$a0, $zero
	beq	$v0, $zero, rt.L55
	addiu	$s0, $a2, -8
	li	$a2, 8
rt.L61:
	addu	$a1, $s2, $s0
	addu	$a0, $s1, $s0
	lw	$ra, 36($sp)
	lw	$s3, 32($sp)
	lw	$s2, 28($sp)
	lw	$s1, 24($sp)
	lw	$s0, 20($sp)
	addiu	$sp, $sp, 40
	j	rt.memcpy
rt.L56:
	li	$a2, 16
	addu	$a1, $s2, $a0
	addu	$a0, $s1, $a0
	jal	rt.memcpy
	move	$a0, $s3
rt.L55:
	addiu	$s3, $a0, 16
	sltu	$v0, $s3, $s0
	bne	$v0, $zero, rt.L56
	addiu	$s0, $s0, -16
	li	$a2, 16
	b	rt.L61

rt.next_marked:	# 25 instructions
	sll	$a0, $a0, 6
	lw	$v1, rt.heap+40
	addu	$v1, $v1, $a0
	li	$a0, -32
rt.L63:
	sltiu	$v0, $a1, 512
	bne	$v0, $zero, rt.L66
	li	$v0, 512
	jr	$ra
rt.L66:
	srl	$v0, $a1, 5
	sll	$v0, $v0, 2
	addu	$v0, $v1, $v0
	lw	$v0, 0($v0)
	srlv	$v0, $v0, $a1
	beq	$v0, $zero, rt.L64
	subu	$v1, $zero, $v0
	and	$v0, $v0, $v1
	clz	$v0, $v0
	subu	$a1, $a1, $v0
	addiu	$v0, $a1, 31
	jr	$ra
rt.L64:
	addiu	$a1, $a1, 32
	and	$a1, $a1, $a0
	b	rt.L63

rt.layout_of:	# 30 instructions
	move	$v0, $a0
	lw	$v1, 0($a1)
	srl	$a2, $v1, 4
	andi	$a2, $a2, 0x3fff
	srl	$v1, $v1, 18
	beq	$a2, $zero, rt.L68
	addu	$a2, $a2, $v1
	sll	$a2, $a2, 2
rt.L69:
	addu	$a1, $a1, $a2
	sw	$a2, 0($v0)
	sll	$v1, $v1, 2
	subu	$v1, $a1, $v1
	sw	$v1, 4($v0)
	sw	$a1, 8($v0)
	jr	$ra
rt.L68:
	lw	$a3, 4($a1)
	li	$a0, 2
	bne	$v1, $a0, rt.L70
	sll	$a2, $a3, 2
	addiu	$a2, $a2, 8
	move	$v1, $a3
	b	rt.L69
rt.L70:
	sll	$v1, $v1, 1
	sllv	$a3, $a3, $v1
	addiu	$a3, $a3, 11
	li	$a2, -4
	and	$a2, $a3, $a2
	move	$v1, $zero
	b	rt.L69

rt.size_of:	# 9 instructions
	addiu	$sp, $sp, -40
	sw	$ra, 36($sp)
	move	$a1, $a0
	addiu	$a0, $sp, 16
	jal	rt.layout_of
	lw	$v0, 16($sp)
	lw	$ra, 36($sp)
	addiu	$sp, $sp, 40
	jr	$ra

rt.occupancy:	# 68 instructions
	move	$t0, $a0
	la	$a3, rt.heap
	lw	$v0, 32($a3)
	addu	$v0, $v0, $a0
	lbu	$v1, 0($v0)
	li	$v0, 4
	bne	$v1, $v0, rt.L74
	sll	$v1, $a0, 6
	lw	$v0, 40($a3)
	addu	$v0, $v0, $v1
	addiu	$t4, $v0, 64
	move	$a2, $zero
	li	$t3, 1431633920
	addiu	$t3, $t3, 21845
	li	$a1, 858980352
	addiu	$a1, $a1, 13107
	li	$t2, 252641280
	addiu	$t2, $t2, 3855
	li	$t1, 16842752
	addiu	$t1, $t1, 257
rt.L75:
	lw	$v1, 0($v0)
	srl	$a0, $v1, 1
	and	$a0, $a0, $t3
	subu	$v1, $v1, $a0
	and	$a0, $v1, $a1
	srl	$v1, $v1, 2
	and	$v1, $v1, $a1
	addu	$a0, $a0, $v1
	srl	$v1, $a0, 4
	addu	$v1, $v1, $a0
	and	$v1, $v1, $t2
	mul	$v1, $v1, $t1
	srl	$v1, $v1, 24
	addu	$a2, $a2, $v1
	addiu	$v0, $v0, 4
	bne	$t4, $v0, rt.L75
	lw	$v0, 36($a3)
	sll	$t0, $t0, 5
	addu	$t0, $v0, $t0
	lhu	$t1, 20($t0)
	mul	$t1, $t1, $a2
	sll	$t1, $t1, 2
	move	$v0, $t1
	jr	$ra
rt.L74:
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	move	$a1, $zero
	jal	rt.next_marked
	move	$t2, $v0
	move	$t1, $zero
rt.L77:
	sltiu	$v0, $t2, 512
	bne	$v0, $zero, rt.L78
	move	$v0, $t1
	lw	$ra, 20($sp)
	addiu	$sp, $sp, 24
	jr	$ra
rt.L78:
	move	$a1, $t2
	move	$a0, $t0
	jal	rt.object_at
	move	$a0, $v0
	jal	rt.size_of
	addu	$t1, $t1, $v0
	addiu	$a1, $t2, 1
	move	$a0, $t0
	jal	rt.next_marked
	move	$t2, $v0
	b	rt.L77

rt.find_hole:	# 24 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	move	$t1, $a0
	move	$t2, $a1
rt.L84:
	lw	$t0, 0($t2)
	move	$a1, $t0
	move	$a0, $t1
	jal	rt.next_marked
	bne	$t0, $v0, rt.L87
	sltiu	$v1, $t0, 512
	bne	$v1, $zero, rt.L86
rt.L87:
	subu	$v0, $v0, $t0
	lw	$ra, 20($sp)
	addiu	$sp, $sp, 24
	jr	$ra
rt.L86:
	move	$a1, $t0
	move	$a0, $t1
	jal	rt.object_at
	move	$a0, $v0
	jal	rt.size_of
	srl	$v0, $v0, 2
	addu	$v0, $v0, $t0
	sw	$v0, 0($t2)
	b	rt.L84

rt.mark:	# 39 instructions
	move	$v1, $a0
	move	$a0, $a1
	la	$a1, rt.heap
	sll	$a2, $v1, 11
	lw	$v0, 0($a1)
	addu	$v0, $v0, $a2
	subu	$v0, $a0, $v0
	srl	$v0, $v0, 2
	lw	$a2, 36($a1)
	sll	$a3, $v1, 5
	addu	$a2, $a2, $a3
	lw	$a2, 16($a2)
	mul	$v0, $v0, $a2
	sll	$v1, $v1, 6
	lw	$a2, 40($a1)
	addu	$a2, $a2, $v1
	srl	$v1, $v0, 21
	sll	$v1, $v1, 2
	addu	$a2, $a2, $v1
	lw	$a1, 0($a2)
	srl	$v0, $v0, 16
	andi	$a3, $v0, 0x1f
	srlv	$v0, $a1, $v0
	andi	$v1, $v0, 0x1
	bne	$v1, $zero, rt.L93
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	li	$v0, 1
	sllv	$v0, $v0, $a3
	or	$v0, $v0, $a1
	sw	$v0, 0($a2)
	jal	rt.push_grey
	li	$v0, 1
	lw	$ra, 20($sp)
	addiu	$sp, $sp, 24
	jr	$ra
rt.L93:
	move	$v0, $zero
	jr	$ra

rt.keep_in_place:	# 32 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	move	$t0, $a0
	la	$t2, rt.heap
	lw	$t1, 0($t2)
	subu	$t1, $a0, $t1
	srl	$t1, $t1, 11
	move	$a1, $a0
	move	$a0, $t1
	jal	rt.mark
	beq	$v0, $zero, rt.L98
	lw	$v0, 0($t0)
	ori	$v0, $v0, 0x6
	sw	$v0, 0($t0)
	lw	$v0, 32($t2)
	addu	$v0, $v0, $t1
	lbu	$v0, 0($v0)
	li	$v1, 2
	beq	$v0, $v1, rt.L98
	li	$v1, 5
	beq	$v0, $v1, rt.L98
	move	$a0, $t0
	jal	rt.size_of
	la	$a0, rt.traced
	lw	$v1, 0($a0)
	addu	$v1, $v1, $v0
	sw	$v1, 0($a0)
rt.L98:
	lw	$ra, 20($sp)
	addiu	$sp, $sp, 24
	jr	$ra

rt.evacuate:	# 130 instructions
	addiu	$sp, $sp, -56
	sw	$ra, 52($sp)
	sw	$s4, 48($sp)
	sw	$s3, 44($sp)
	sw	$s2, 40($sp)
	sw	$s1, 36($sp)
	sw	$s0, 32($sp)
	move	$s2, $a0
	move	$s3, $a1
	addiu	$a0, $sp, 16
	jal	rt.layout_of
	lw	$s4, 16($sp)
	srl	$s0, $s4, 2
	sltiu	$v0, $s4, 68
	la	$s1, rt.size_classes
	beq	$v0, $zero, rt.L104
	li	$v0, 24
	mul	$v1, $s0, $v0
	addu	$s1, $v1, $s1
rt.L105:
	lw	$v0, 0($s1)
	beq	$v0, $zero, rt.L106
rt.L109:
	lw	$v1, 0($s1)
	addiu	$v0, $v1, -1
	and	$v0, $v0, $v1
	sw	$v0, 0($s1)
	lw	$a0, 4($s1)
	subu	$v0, $zero, $v1
	and	$v0, $v0, $v1
	lw	$v1, 0($a0)
	or	$v1, $v1, $v0
	sw	$v1, 0($a0)
	clz	$v0, $v0
	li	$a0, 31
	subu	$a0, $a0, $v0
	lw	$v1, 12($s1)
	lw	$v0, 8($s1)
	mul	$a1, $a0, $v1
	addu	$a0, $a1, $v0
	bne	$a0, $zero, rt.L119
rt.L107:
	move	$a0, $s3
	lw	$ra, 52($sp)
	lw	$s4, 48($sp)
	lw	$s3, 44($sp)
	lw	$s2, 40($sp)
	lw	$s1, 36($sp)
	lw	$s0, 32($sp)
	addiu	$sp, $sp, 56
	j	rt.keep_in_place
rt.L104:
	addiu	$v0, $s0, -1
	clz	$a0, $v0
	li	$v1, 29
	subu	$v1, $v1, $a0
	srlv	$v0, $v0, $v1
	addiu	$v0, $v0, 1
	li	$v1, 30
	subu	$v1, $v1, $a0
	sll	$v1, $v1, 2
	addu	$v0, $v0, $v1
	li	$v1, 24
	mul	$a0, $v0, $v1
	addu	$s1, $a0, $s1
	b	rt.L105
rt.L106:
	move	$a1, $s0
	move	$a0, $s1
	jal	rt.refill_class
	bne	$v0, $zero, rt.L109
	b	rt.L107
rt.L119:
	addiu	$v0, $s4, -8
	sltiu	$v0, $v0, 9
	beq	$v0, $zero, rt.L110
	addiu	$s0, $s0, -2
	sll	$s0, $s0, 2
	addu	$v0, $a0, $s0
	addu	$s0, $s3, $s0
	lw	$v1, 0($s0)
	sw	$v1, 0($v0)
	lw	$v1, 4($s0)
	sw	$v1, 4($v0)
	lw	$v0, 0($s3)
	sw	$v0, 0($a0)
	lw	$v0, 4($s3)
	sw	$v0, 4($a0)
rt.L111:
	lw	$v0, 0($s3)
	ori	$v0, $v0, 0x6
	sw	$v0, 0($a0)
	addiu	$v0, $a0, 1
	sw	$v0, 0($s3)
	sw	$a0, 0($s2)
	la	$v1, rt.traced
	lw	$v0, 0($v1)
	addu	$v0, $v0, $s4
	sw	$v0, 0($v1)
	lw	$v0, 20($sp)
	lw	$v1, 24($sp)
	sltu	$v0, $v0, $v1
	beq	$v0, $zero, rt.L103
	lw	$ra, 52($sp)
	lw	$s4, 48($sp)
	lw	$s3, 44($sp)
	lw	$s2, 40($sp)
	lw	$s1, 36($sp)
	lw	$s0, 32($sp)
	addiu	$sp, $sp, 56
	j	rt.push_grey
rt.L110:
	sltiu	$v0, $s4, 512
	beq	$v0, $zero, rt.L112
	sll	$s0, $s0, 2
	move	$v0, $zero
rt.L113:
	beq	$s0, $v0, rt.L111
	addu	$v1, $s3, $v0
	lw	$v1, 0($v1)
	addu	$a1, $a0, $v0
	sw	$v1, 0($a1)
	addiu	$v0, $v0, 4
	b	rt.L113
rt.L112:
	move	$a2, $s4
	move	$a1, $s3
	jal	rt.memcpy
	move	$a0, $v0
	b	rt.L111
rt.L103:
	lw	$ra, 52($sp)
	lw	$s4, 48($sp)
	lw	$s3, 44($sp)
	lw	$s2, 40($sp)
	lw	$s1, 36($sp)
	lw	$s0, 32($sp)
	addiu	$sp, $sp, 56
	jr	$ra

rt.try_allocate:	# 223 instructions
	addiu	$sp, $sp, -72
	sw	$ra, 68($sp)
	sw	$fp, 64($sp)
	sw	$s7, 60($sp)
	sw	$s6, 56($sp)
	sw	$s5, 52($sp)
	sw	$s4, 48($sp)
	sw	$s3, 44($sp)
	sw	$s2, 40($sp)
	sw	$s1, 36($sp)
	sw	$s0, 32($sp)
	move	$s0, $a0
	move	$s3, $a2
	sltiu	$v0, $a0, 1025
	la	$s1, rt.nursery
	beq	$v0, $zero, rt.L167
	la	$s2, tiger_state
	sltiu	$s4, $a0, 129
	li	$s5, 2048
	li	$s6, 1
rt.L122:
	lw	$a3, 12($s1)
	lw	$v0, 0($s2)
	subu	$v0, $a3, $v0
	sltu	$v0, $v0, $s0
	beq	$v0, $zero, rt.L136
	jal	rt.close_run
	lw	$t3, 8($s1)
	bne	$t3, $zero, rt.L137
rt.L143:
	beq	$s3, $zero, rt.L139
	lw	$v0, 16($s1)
	lw	$v1, rt.pace+4
	sltu	$v0, $v0, $v1
	beq	$v0, $zero, rt.L125
rt.L139:
	bne	$s4, $zero, rt.L133
	jal	rt.available_blocks
	bne	$v0, $zero, rt.L134
rt.L133:
	lw	$v0, 4($s1)
	beq	$v0, $zero, rt.L134
	lw	$v1, 0($v0)
	sw	$v1, 4($s1)
	la	$a0, rt.heap
	lw	$v1, 36($a0)
	subu	$v1, $v0, $v1
	sra	$v1, $v1, 5
	lw	$a1, 32($a0)
	addu	$a1, $a1, $v1
	sb	$s6, 0($a1)
	sll	$v1, $v1, 11
	lw	$a0, 0($a0)
	addu	$v1, $a0, $v1
	move	$a0, $v1
rt.L135:
	sw	$a0, 0($s2)
	sw	$v1, 12($s1)
	sw	$v1, 4($s2)
	sw	$v0, 8($s1)
	lhu	$v1, 24($v0)
	lw	$a0, 0($s1)
	sw	$a0, 0($v0)
	sw	$v0, 0($s1)
	lw	$v0, 16($s1)
	addu	$v0, $v0, $v1
	sw	$v0, 16($s1)
	b	rt.L122
rt.L167:
	move	$s5, $a1
	lw	$s2, 16($s1)
	beq	$s2, $zero, rt.L123
	addu	$v0, $s2, $a0
	lw	$v1, rt.pace+4
	sltu	$v0, $v1, $v0
	beq	$v0, $zero, rt.L123
	beq	$a2, $zero, rt.L123
rt.L125:
	move	$v0, $zero
rt.L121:
	lw	$ra, 68($sp)
	lw	$fp, 64($sp)
	lw	$s7, 60($sp)
	lw	$s6, 56($sp)
	lw	$s5, 52($sp)
	lw	$s4, 48($sp)
	lw	$s3, 44($sp)
	lw	$s2, 40($sp)
	lw	$s1, 36($sp)
	lw	$s0, 32($sp)
	addiu	$sp, $sp, 72
	jr	$ra
rt.L123:
	addiu	$s3, $s0, 2047
	srl	$s7, $s3, 11
	jal	rt.available_blocks
	sltu	$v0, $v0, $s7
	bne	$v0, $zero, rt.L125
	la	$fp, rt.heap
	lw	$v1, 20($fp)
	lw	$v0, 24($fp)
	sltu	$a0, $v0, $v1
	movn	$v0, $v1, $a0
	lw	$a2, 4($fp)
	lw	$a3, 32($fp)
	move	$a0, $v0
rt.L126:
	addu	$v1, $s7, $a0
	sltu	$a1, $v0, $v1
	bne	$a1, $zero, rt.L128
	sw	$v1, 24($fp)
	move	$a3, $zero
	li	$a2, 2
	move	$a1, $s7
	jal	rt.claim_blocks
	move	$s6, $v0
	beq	$v0, $zero, rt.L125
	lw	$s4, 36($fp)
	subu	$s4, $v0, $s4
	sra	$s4, $s4, 5
	addiu	$a3, $v0, 26
	sll	$v1, $s4, 11
	addu	$s7, $s7, $s4
	sll	$s7, $s7, 11
	li	$t0, 1
rt.L129:
	bne	$v1, $s7, rt.L131
	sll	$v1, $s4, 4
	addu	$v1, $v1, $s4
	andi	$v1, $v1, 0x3f
	sll	$v1, $v1, 6
	addiu	$v1, $v1, 56
	li	$v0, -2048
	and	$s3, $s3, $v0
	subu	$s0, $s3, $s0
	sltu	$s0, $s0, $v1
	bne	$s0, $zero, rt.L132
	sh	$v1, 22($s6)
rt.L132:
	lw	$v0, 0($s1)
	sw	$v0, 0($s6)
	sw	$s6, 0($s1)
	addu	$s2, $s2, $s3
	sw	$s2, 16($s1)
	move	$a1, $zero
	move	$a0, $s4
	lw	$ra, 68($sp)
	lw	$fp, 64($sp)
	lw	$s7, 60($sp)
	lw	$s6, 56($sp)
	lw	$s5, 52($sp)
	lw	$s4, 48($sp)
	lw	$s3, 44($sp)
	lw	$s2, 40($sp)
	lw	$s1, 36($sp)
	lw	$s0, 32($sp)
	addiu	$sp, $sp, 72
	j	rt.object_at
rt.L128:
	sltu	$v1, $a2, $v1
	bne	$v1, $zero, rt.L125
	addu	$v1, $a3, $v0
	lbu	$v1, 0($v1)
	addiu	$v0, $v0, 1
	movn	$a0, $v0, $v1
	b	rt.L126
rt.L131:
	beq	$s5, $zero, rt.L130
	lbu	$v0, 0($a3)
	beq	$v0, $zero, rt.L130
	sw	$a3, 28($sp)
	lw	$a0, 0($fp)
	li	$a2, 2048
	move	$a1, $zero
	addu	$a0, $a0, $v1
	sw	$v1, 24($sp)
	jal	rt.memset
	li	$t0, 1
	lw	$a3, 28($sp)
	lw	$v1, 24($sp)
rt.L130:
	sb	$t0, 0($a3)
	addiu	$a3, $a3, 32
	addiu	$v1, $v1, 2048
	b	rt.L129
rt.L134:
	li	$a1, 1
	li	$a0, 1
	jal	rt.take_block
	beq	$v0, $zero, rt.L125
	sh	$s5, 24($v0)
	la	$a0, rt.heap
	lw	$v1, 36($a0)
	subu	$v1, $v0, $v1
	sra	$v1, $v1, 5
	sll	$v1, $v1, 11
	lw	$a0, 0($a0)
	addu	$a0, $a0, $v1
	addiu	$v1, $a0, 2048
	b	rt.L135
rt.L137:
	la	$v0, rt.heap
	lw	$v1, 36($v0)
	subu	$t3, $t3, $v1
	sra	$t3, $t3, 5
	sll	$v1, $t3, 11
	lw	$v0, 0($v0)
	addu	$v0, $v0, $v1
	subu	$v0, $a3, $v0
	srl	$v0, $v0, 2
rt.L140:
	sw	$v0, 16($sp)
	addiu	$a1, $sp, 16
	move	$a0, $t3
	jal	rt.find_hole
	beq	$v0, $zero, rt.L143
	sll	$a3, $v0, 2
	lw	$a1, 16($sp)
	sltu	$v1, $a3, $s0
	beq	$v1, $zero, rt.L141
	addu	$v0, $v0, $a1
	b	rt.L140
rt.L141:
	move	$a0, $t3
	jal	rt.object_at
	sw	$v0, 0($s2)
	addu	$v0, $v0, $a3
	sw	$v0, 12($s1)
	sw	$v0, 4($s2)
rt.L136:
	lw	$v0, 0($s2)
	addu	$s0, $v0, $s0
	sw	$s0, 0($s2)
	b	rt.L121

rt.visit:	# 66 instructions
	move	$t0, $a1
	lw	$a1, 0($a0)
	la	$a2, rt.heap
	lw	$v0, 0($a2)
	subu	$v1, $a1, $v0
	srl	$v1, $v1, 11
	lw	$t1, 4($a2)
	sltu	$t1, $v1, $t1
	beq	$t1, $zero, rt.L180
	bne	$t0, $zero, rt.L172
	lw	$v0, 32($a2)
	addu	$v0, $v0, $v1
	lbu	$v1, 0($v0)
	addiu	$v0, $v1, -1
	sltiu	$v0, $v0, 2
	beq	$v0, $zero, rt.L180
	lw	$v0, 0($a1)
	andi	$a2, $v0, 0x1
	beq	$a2, $zero, rt.L174
	addiu	$v0, $v0, -1
	sw	$v0, 0($a0)
	jr	$ra
rt.L174:
	andi	$v0, $v0, 0x4
	bne	$v0, $zero, rt.L175
	li	$v0, 2
	bne	$v1, $v0, rt.L183
rt.L175:
	move	$a0, $a1
	j	rt.keep_in_place
rt.L172:
	sll	$t1, $v1, 5
	lw	$t0, 36($a2)
	addu	$t0, $t0, $t1
	lbu	$t1, 29($t0)
	bne	$t1, $zero, rt.L177
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	move	$a0, $v1
	jal	rt.mark
	lw	$ra, 20($sp)
	addiu	$sp, $sp, 24
	jr	$ra
rt.L177:
	lw	$t1, 0($a1)
	andi	$t2, $t1, 0x1
	beq	$t2, $zero, rt.L178
	addiu	$t1, $t1, -1
	sw	$t1, 0($a0)
	jr	$ra
rt.L178:
	sll	$a3, $v1, 11
	addu	$v0, $v0, $a3
	subu	$v0, $a1, $v0
	srl	$v0, $v0, 2
	lw	$a3, 16($t0)
	mul	$v0, $v0, $a3
	srl	$a3, $v0, 21
	lw	$a2, 40($a2)
	sll	$v1, $v1, 6
	sll	$a3, $a3, 2
	addu	$v1, $v1, $a3
	addu	$v1, $a2, $v1
	srl	$v0, $v0, 16
	lw	$v1, 0($v1)
	srlv	$v0, $v1, $v0
	andi	$v0, $v0, 0x1
	bne	$v0, $zero, rt.L180
rt.L183:
	j	rt.evacuate
rt.L180:
	jr	$ra

rt.drain:	# 77 instructions
	addiu	$sp, $sp, -56
	sw	$ra, 52($sp)
	sw	$s4, 48($sp)
	sw	$s3, 44($sp)
	sw	$s2, 40($sp)
	sw	$s1, 36($sp)
	sw	$s0, 32($sp)
	move	$s3, $a0
	move	$s4, $zero
	la	$s2, rt.grey
rt.L185:
	lw	$v0, 4($s2)
	lw	$v1, 0($s2)
	sltu	$v1, $v1, $v0
	bne	$v1, $zero, rt.L197
	la	$v1, rt.traced
	lw	$v0, 4($v1)
	addu	$v0, $v0, $s4
	sw	$v0, 4($v1)
	lw	$ra, 52($sp)
	lw	$s4, 48($sp)
	lw	$s3, 44($sp)
	lw	$s2, 40($sp)
	lw	$s1, 36($sp)
	lw	$s0, 32($sp)
	addiu	$sp, $sp, 56
	jr	$ra
rt.L197:
	addiu	$v1, $v0, -4
	sw	$v1, 4($s2)
	lw	$t0, -4($v0)
	andi	$v1, $t0, 0x3
	bne	$v1, $zero, rt.L186
	move	$a1, $t0
	addiu	$a0, $sp, 16
	jal	rt.layout_of
	lw	$s0, 20($sp)
	lw	$s1, 24($sp)
	subu	$v0, $s1, $s0
	beq	$s3, $zero, rt.L187
rt.L200:
	slti	$v0, $v0, 129
	bne	$v0, $zero, rt.L188
	lw	$v1, 4($s2)
	lw	$v0, 8($s2)
	subu	$v0, $v0, $v1
	slti	$v0, $v0, 5
	bne	$v0, $zero, rt.L188
	sw	$s1, 0($v1)
	addiu	$s1, $s0, 128
	addiu	$v0, $v1, 8
	sw	$v0, 4($s2)
	addiu	$v0, $s0, 130
	sw	$v0, 4($v1)
rt.L188:
	subu	$v0, $s1, $s0
	addu	$s4, $s4, $v0
rt.L195:
	sltu	$v0, $s0, $s1
	beq	$v0, $zero, rt.L185
	move	$a1, $s3
	move	$a0, $s0
	jal	rt.visit
	addiu	$s0, $s0, 4
	b	rt.L195
rt.L187:
	lw	$v1, 0($t0)
	ori	$v1, $v1, 0x2
	sw	$v1, 0($t0)
	b	rt.L200
rt.L186:
	li	$s0, -4
	and	$s0, $t0, $s0
	andi	$t0, $t0, 0x2
	addiu	$s1, $s0, 4
	beq	$t0, $zero, rt.L193
	addiu	$v1, $v0, -8
	sw	$v1, 4($s2)
	lw	$s1, -8($v0)
rt.L193:
	subu	$v0, $s1, $s0
	b	rt.L200

rt.drain_full:	# 2 instructions
	li	$a0, 1
	j	rt.drain

rt.drain_minor:	# 2 instructions
	move	$a0, $zero
	j	rt.drain

rt.LC0:	# 4 bytes
	.asciiz	"-"
	.space	2

rt.say:	# 46 instructions
	addiu	$sp, $sp, -48
	sw	$ra, 44($sp)
	move	$t3, $a1
	move	$t4, $a0
	li	$t6, 37
	li	$t5, 10
	la	$t7, rt.LC0
rt.L210:
	lb	$v0, 0($t4)
	beq	$v0, $t6, rt.L205
	bne	$v0, $zero, rt.L206
rt.L205:
	subu	$a2, $t4, $a0
	move	$a1, $a0
	li	$a0, 2
	jal	rt.write_all
	lb	$v0, 0($t4)
	beq	$v0, $zero, rt.L212
	addiu	$t8, $t3, 4
	lw	$t3, 0($t3)
	bgez	$t3, rt.L208
	li	$a2, 1
	move	$a1, $t7
	li	$a0, 2
	jal	rt.write_all
	subu	$t3, $zero, $t3
rt.L208:
	addiu	$a1, $sp, 36
	move	$a2, $a1
rt.L209:
	addiu	$a1, $a1, -1
	divu	$zero, $t3, $t5
	mfhi	$v0
	addiu	$v0, $v0, 48
	sb	$v0, 0($a1)
	move	$v0, $t3
	mflo	$t3
	sltiu	$v0, $v0, 10
	beq	$v0, $zero, rt.L209
	subu	$a2, $a2, $a1
	li	$a0, 2
	jal	rt.write_all
	addiu	$a0, $t4, 1
	move	$t3, $t8
rt.L206:
	addiu	$t4, $t4, 1
	b	rt.L210
rt.L212:
	lw	$ra, 44($sp)
	addiu	$sp, $sp, 48
	jr	$ra

rt.LC1:	# 8 bytes
	.asciiz	":%:%"
	.space	3

rt.LC2:	# 20 bytes
	.asciiz	": runtime error: "
	.space	2

rt.LC3:	# 4 bytes
	.asciiz	"\n"
	.space	2

rt.fail_at:	# 34 instructions
	addiu	$sp, $sp, -40
	sw	$ra, 36($sp)
	move	$t3, $a0
	move	$t9, $a2
	sw	$a0, 16($sp)
	sw	$a1, 20($sp)
	sw	$a3, 24($sp)
	lw	$v0, 56($sp)
	sw	$v0, 28($sp)
	lw	$v0, rt.program
	lw	$a1, 20($v0)
	lw	$a2, 4($a1)
	addiu	$a1, $a1, 8
	li	$a0, 2
	jal	rt.write_all
	blez	$t3, rt.L215
	addiu	$a1, $sp, 16
	la	$a0, rt.LC1
	jal	rt.say
rt.L215:
	addiu	$a1, $sp, 16
	la	$a0, rt.LC2
	jal	rt.say
	addiu	$a1, $sp, 24
	move	$a0, $t9
	jal	rt.say
	addiu	$a1, $sp, 16
	la	$a0, rt.LC3
	jal	rt.say
	li	$a0, 120
	jal	rt.platform_exit

rt.fail:	# 8 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sw	$zero, 16($sp)
	move	$a3, $zero
	move	$a2, $a0
	move	$a1, $zero
	move	$a0, $zero
	jal	rt.fail_at

rt.LC4:	# 32 bytes
	.asciiz	"cannot write to standard output"

rt.print_slowly:	# 13 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	move	$a2, $a1
	move	$a1, $a0
	li	$a0, 1
	jal	rt.write_all
	bne	$v0, $zero, rt.L219
	la	$a0, rt.LC4
	jal	rt.fail
rt.L219:
	lw	$ra, 20($sp)
	addiu	$sp, $sp, 24
	jr	$ra

rt.print_int_slowly:	# 28 instructions
	addiu	$sp, $sp, -40
	sw	$ra, 36($sp)
	move	$v1, $a0
	sra	$a0, $a0, 31
	xor	$v0, $a0, $v1
	subu	$v0, $v0, $a0
	addiu	$a0, $sp, 27
	move	$a1, $a0
	li	$a3, 10
rt.L224:
	move	$t0, $a0
	addiu	$a0, $a0, -1
	divu	$zero, $v0, $a3
	mfhi	$a2
	addiu	$a2, $a2, 48
	sb	$a2, 0($a0)
	move	$a2, $v0
	mflo	$v0
	sltiu	$a2, $a2, 10
	beq	$a2, $zero, rt.L224
	bgez	$v1, rt.L225
	li	$v0, 45
	sb	$v0, -1($a0)
	addiu	$a0, $t0, -2
rt.L225:
	subu	$a1, $a1, $a0
	jal	rt.print_slowly
	lw	$ra, 36($sp)
	addiu	$sp, $sp, 40
	jr	$ra

rt.LC5:	# 16 bytes
	.asciiz	"out of memory"
	.space	2

rt.out_of_memory:	# 5 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	la	$a0, rt.LC5
	jal	rt.fail

rt.LC6:	# 28 bytes
	.asciiz	"cannot read standard input"
	.space	1

rt.fill_input:	# 24 instructions
	la	$v1, tiger_state
	lw	$a0, 16($v1)
	lw	$v0, 20($v1)
	sltu	$a0, $a0, $v0
	bne	$a0, $zero, rt.L234
	la	$a1, rt.input_buffer
	li	$v0, 14
	li	$a2, 256
	syscall
	bgez	$v0, rt.L232
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	la	$a0, rt.LC6
	jal	rt.fail
rt.L232:
	sw	$a1, 16($v1)
	addu	$a1, $a1, $v0
	sw	$a1, 20($v1)
	slt	$v0, $zero, $v0
	jr	$ra
rt.L234:
	li	$v0, 1
	jr	$ra

rt.pin_frames:	# 210 instructions
	addiu	$sp, $sp, -96
	sw	$ra, 92($sp)
	sw	$fp, 88($sp)
	sw	$s7, 84($sp)
	sw	$s6, 80($sp)
	sw	$s5, 76($sp)
	sw	$s4, 72($sp)
	sw	$s3, 68($sp)
	sw	$s2, 64($sp)
	sw	$s1, 60($sp)
	sw	$s0, 56($sp)
	move	$fp, $sp
	sw	$a0, 96($fp)
	move	$s2, $fp
	lw	$v0, rt.stack_base
	sw	$v0, 36($fp)
	la	$s4, rt.heap
	lw	$v0, 0($s4)
	sw	$v0, 32($fp)
	lw	$s6, 16($s4)
	sll	$v0, $s6, 11
	sw	$v0, 48($fp)
	la	$s3, rt.traced
	lw	$v0, 36($fp)
	subu	$v0, $v0, $fp
	srl	$v0, $v0, 1
	sw	$v0, 8($s3)
rt.L239:
	lw	$v0, 36($fp)
	sltu	$v0, $s2, $v0
	bne	$v0, $zero, rt.L262
	move	$sp, $fp
	lw	$ra, 92($sp)
	lw	$fp, 88($sp)
	lw	$s7, 84($sp)
	lw	$s6, 80($sp)
	lw	$s5, 76($sp)
	lw	$s4, 72($sp)
	lw	$s3, 68($sp)
	lw	$s2, 64($sp)
	lw	$s1, 60($sp)
	lw	$s0, 56($sp)
	addiu	$sp, $sp, 96
	jr	$ra
rt.L262:
	lw	$s0, 0($s2)
	lw	$v0, 32($fp)
	subu	$v1, $s0, $v0
	lw	$v0, 48($fp)
	sltu	$v0, $v0, $v1
	beq	$v0, $zero, rt.L240
rt.L243:
	addiu	$s2, $s2, 4
	b	rt.L239
rt.L240:
	srl	$s5, $v1, 11
	sltu	$v0, $s5, $s6
	move	$s7, $zero
	bne	$v0, $zero, rt.L241
rt.L253:
	li	$v0, 1
	beq	$s7, $v0, rt.L243
rt.L242:
	lw	$s0, 0($s2)
	addiu	$s0, $s0, -1
	lw	$v0, 32($fp)
	subu	$v1, $s0, $v0
	srl	$s5, $v1, 11
	sltu	$v0, $s5, $s6
	li	$s7, 1
	beq	$v0, $zero, rt.L243
rt.L241:
	lw	$v0, 32($s4)
	addu	$a0, $v0, $s5
	lbu	$a0, 0($a0)
	li	$v1, 6
	bne	$a0, $v1, rt.L244
	lw	$a0, 36($s4)
	sll	$a1, $s5, 5
	addu	$a0, $a0, $a1
	lw	$a0, 8($a0)
	subu	$s5, $s5, $a0
rt.L244:
	addu	$v0, $v0, $s5
	lbu	$s1, 0($v0)
	sltiu	$v0, $s1, 1
	lw	$v1, 96($fp)
	bne	$v1, $zero, rt.L246
	addiu	$v0, $s1, -1
	sltiu	$v0, $v0, 2
	xori	$v0, $v0, 0x1
rt.L246:
	bne	$v0, $zero, rt.L253
	li	$v0, 2
	beq	$s1, $v0, rt.L266
	li	$v0, 5
	beq	$s1, $v0, rt.L266
	li	$v0, 1
	bne	$s1, $v0, rt.L248
	sll	$v0, $s5, 5
	lw	$v1, 36($s4)
	addu	$v0, $v1, $v0
	sw	$v0, 40($fp)
	lbu	$v0, 28($v0)
	bne	$v0, $zero, rt.L248
	sll	$v0, $s5, 6
	lw	$a0, 44($s4)
	addu	$v0, $a0, $v0
	sw	$v0, 44($fp)
	li	$a2, 64
	move	$a1, $zero
	move	$a0, $v0
	jal	rt.memset
	sll	$t1, $s5, 11
	move	$t0, $zero
	li	$t2, 1
rt.L251:
	sll	$a1, $t0, 2
	addu	$a1, $a1, $t1
	lw	$v0, 32($fp)
	addu	$a1, $v0, $a1
	lw	$v0, 0($a1)
	andi	$v0, $v0, 0x1
	beq	$v0, $zero, rt.L249
	move	$a1, $t0
	move	$a0, $s5
	jal	rt.next_marked
	move	$t0, $v0
rt.L250:
	sltiu	$v0, $t0, 512
	bne	$v0, $zero, rt.L251
	li	$v0, 1
	lw	$v1, 40($fp)
	sb	$v0, 28($v1)
rt.L248:
	move	$a1, $zero
	move	$a0, $s5
	jal	rt.object_at
	sltu	$a0, $s0, $v0
	bne	$a0, $zero, rt.L253
	subu	$v0, $s0, $v0
	srl	$v0, $v0, 2
	sll	$a0, $s5, 6
	lw	$a2, 44($s4)
	addu	$a2, $a2, $a0
	li	$a0, 4
	beq	$s1, $a0, rt.L254
rt.L279:
	addiu	$v0, $v0, 1
	addiu	$a1, $v0, -1
	srl	$a0, $a1, 5
	sll	$a0, $a0, 2
	addu	$a0, $a2, $a0
	subu	$t0, $zero, $v0
	lw	$a0, 0($a0)
	sllv	$a0, $a0, $t0
	li	$t0, -32
	beq	$a0, $zero, rt.L257
rt.L256:
	clz	$a0, $a0
	subu	$v0, $v0, $a0
	addiu	$a1, $v0, -1
	beq	$v0, $zero, rt.L253
rt.L247:
	move	$a0, $s5
	jal	rt.object_at
	move	$a0, $v0
	subu	$s0, $s0, $v0
	sw	$v0, 40($fp)
	jal	rt.size_of
	sltu	$s0, $s0, $v0
	beq	$s0, $zero, rt.L253
	lw	$a0, 40($fp)
	beq	$a0, $zero, rt.L253
	bne	$s7, $zero, rt.L261
	jal	rt.keep_in_place
	lw	$v0, 8($s3)
	addiu	$v0, $v0, 16
	sw	$v0, 8($s3)
	b	rt.L242
rt.L249:
	srl	$v0, $t0, 5
	sll	$v0, $v0, 2
	lw	$v1, 44($fp)
	addu	$v0, $v1, $v0
	sllv	$a2, $t2, $t0
	lw	$a0, 0($v0)
	or	$a0, $a0, $a2
	sw	$a0, 0($v0)
	addiu	$a0, $fp, 16
	jal	rt.layout_of
	lw	$v0, 16($fp)
	srl	$v0, $v0, 2
	addu	$t0, $t0, $v0
	b	rt.L250
rt.L254:
	lw	$a0, 36($s4)
	sll	$a1, $s5, 5
	addu	$a0, $a0, $a1
	lhu	$a0, 20($a0)
	divu	$zero, $v0, $a0
	mflo	$v0
	b	rt.L279
rt.L259:
	srl	$a0, $a1, 5
	sll	$a0, $a0, 2
	addu	$a0, $a2, $a0
	lw	$a0, 0($a0)
	bne	$a0, $zero, rt.L256
rt.L257:
	and	$v0, $a1, $t0
	addiu	$a1, $v0, -1
	bne	$v0, $zero, rt.L259
	b	rt.L253
rt.L266:
	move	$a1, $zero
	b	rt.L247
rt.L261:
	lw	$v0, 0($a0)
	srl	$v0, $v0, 4
	andi	$v0, $v0, 0x3fff
	bne	$v0, $zero, rt.L243
	jal	rt.keep_in_place
	lw	$v0, 8($s3)
	addiu	$v0, $v0, 16
	sw	$v0, 8($s3)
	b	rt.L243

rt.pin_registers_and_frames:	# 25 instructions
	addiu	$sp, $sp, -56
	sw	$ra, 52($sp)
	sw	$fp, 48($sp)
	sw	$s7, 44($sp)
	sw	$s6, 40($sp)
	sw	$s5, 36($sp)
	sw	$s4, 32($sp)
	sw	$s3, 28($sp)
	sw	$s2, 24($sp)
	sw	$s1, 20($sp)
	sw	$s0, 16($sp)
	move	$s0, $a0
	jal	rt.pin_frames
	lw	$ra, 52($sp)
	lw	$fp, 48($sp)
	lw	$s7, 44($sp)
	lw	$s6, 40($sp)
	lw	$s5, 36($sp)
	lw	$s4, 32($sp)
	lw	$s3, 28($sp)
	lw	$s2, 24($sp)
	lw	$s1, 20($sp)
	lw	$s0, 16($sp)
	addiu	$sp, $sp, 56
	jr	$ra

rt.trace_heap:	# 61 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sw	$s2, 24($sp)
	sw	$s1, 20($sp)
	sw	$s0, 16($sp)
	move	$s1, $a0
	la	$s2, rt.drain_minor
	la	$v0, rt.drain_full
	movn	$s2, $v0, $a0
	sw	$zero, rt.traced+4
	sw	$zero, rt.traced
	jal	rt.pin_registers_and_frames
	move	$s0, $zero
rt.L284:
	lw	$v1, rt.program
	lw	$v0, 8($v1)
	sltu	$v0, $s0, $v0
	bne	$v0, $zero, rt.L285
	jalr	$s2
rt.L286:
	la	$v1, rt.grey
	lw	$v0, 12($v1)
	bne	$v0, $zero, rt.L289
	lw	$ra, 28($sp)
	lw	$s2, 24($sp)
	lw	$s1, 20($sp)
	lw	$s0, 16($sp)
	addiu	$sp, $sp, 32
	jr	$ra
rt.L285:
	sll	$v0, $s0, 2
	lw	$a0, 4($v1)
	move	$a1, $s1
	addu	$a0, $a0, $v0
	jal	rt.visit
	addiu	$s0, $s0, 1
	b	rt.L284
rt.L289:
	lw	$s1, rt.heap+36
	subu	$s1, $v0, $s1
	sra	$s1, $s1, 5
	sb	$zero, 27($v0)
	lw	$v0, 4($v0)
	sw	$v0, 12($v1)
	move	$a1, $zero
rt.L292:
	move	$a0, $s1
	jal	rt.next_marked
	move	$s0, $v0
	sltiu	$v0, $v0, 512
	beq	$v0, $zero, rt.L286
	move	$a1, $s0
	move	$a0, $s1
	jal	rt.object_at
	move	$a0, $v0
	jal	rt.push_grey
	jalr	$s2
	addiu	$a1, $s0, 1
	b	rt.L292

rt.collect_minor:	# 118 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	jal	rt.close_run
	move	$a0, $zero
	jal	rt.trace_heap
	la	$t2, rt.traced
	lw	$t1, 0($t2)
	la	$t4, rt.nursery
	lw	$t0, 0($t4)
	move	$t3, $zero
	li	$t6, 512
	li	$t5, 5
	li	$t7, 3
	li	$t8, 2
rt.L294:
	bne	$t0, $zero, rt.L300
	sw	$zero, rt.nursery+8
	sw	$zero, rt.nursery
	sw	$zero, tiger_state
	sw	$zero, rt.nursery+12
	sw	$zero, tiger_state+4
	lw	$a0, 16($t4)
	la	$v1, rt.pace
	lw	$v0, 12($v1)
	addu	$v0, $t1, $v0
	srl	$a1, $a0, 6
	addu	$v0, $v0, $a1
	addu	$v0, $v0, $t3
	sw	$v0, 12($v1)
	lw	$v0, 4($v1)
	srl	$v0, $v0, 1
	sltu	$a0, $a0, $v0
	bne	$a0, $zero, rt.L301
	lw	$a0, 4($t2)
	srl	$a0, $a0, 1
	addu	$a0, $a0, $t1
	lw	$v0, 0($v1)
	srl	$a1, $v0, 1
	sltu	$a1, $a1, $a0
	beq	$a1, $zero, rt.L302
	sll	$v0, $v0, 2
rt.L308:
	sw	$v0, 0($v1)
	b	rt.L303
rt.L300:
	la	$a3, rt.heap
	lw	$a2, 36($a3)
	subu	$a2, $t0, $a2
	sra	$a2, $a2, 5
	move	$a1, $zero
	move	$a0, $a2
	jal	rt.next_marked
	bne	$v0, $t6, rt.L295
	move	$a0, $a2
	jal	rt.free_block
rt.L296:
	lw	$t0, 0($t0)
	b	rt.L294
rt.L295:
	lw	$v0, 32($a3)
	addu	$v0, $v0, $a2
	lbu	$v1, 0($v0)
	xori	$v1, $v1, 0x1
	move	$a0, $t7
	movn	$a0, $t5, $v1
	sb	$a0, 0($v0)
	sb	$zero, 28($t0)
	lbu	$v0, 0($v0)
	beq	$v0, $t8, rt.L298
	beq	$v0, $t5, rt.L298
	lhu	$v0, 24($t0)
rt.L299:
	addu	$t3, $t3, $v0
	b	rt.L296
rt.L298:
	lw	$v0, 8($t0)
	sll	$v0, $v0, 11
	b	rt.L299
rt.L302:
	srl	$a1, $v0, 2
	sltu	$a1, $a1, $a0
	beq	$a1, $zero, rt.L304
	sll	$v0, $v0, 1
	b	rt.L308
rt.L304:
	srl	$a1, $v0, 5
	sltu	$a1, $a1, $a0
	beq	$a1, $zero, rt.L305
	sll	$a0, $v0, 1
	li	$a2, 1048576
	addiu	$a1, $a2, 1
	sltu	$a1, $a0, $a1
	movz	$a0, $a2, $a1
	sltu	$a1, $a0, $v0
	movn	$a0, $v0, $a1
	sw	$a0, 0($v1)
rt.L303:
	lw	$v0, 0($v1)
	li	$a0, 32768
	sltu	$a1, $v0, $a0
	movn	$v0, $a0, $a1
	lw	$a0, 8($v1)
	srl	$a0, $a0, 4
	sltu	$a1, $v0, $a0
	movn	$v0, $a0, $a1
	li	$a1, 2097152
	addiu	$a0, $a1, 1
	sltu	$a0, $v0, $a0
	movz	$v0, $a1, $a0
	sw	$v0, 0($v1)
rt.L301:
	lw	$ra, 20($sp)
	addiu	$sp, $sp, 24
	j	rt.set_budget
rt.L305:
	srl	$a1, $v0, 9
	sltu	$a0, $a0, $a1
	beq	$a0, $zero, rt.L303
	srl	$a0, $v0, 3
	subu	$v0, $v0, $a0
	b	rt.L308

rt.collect_full:	# 225 instructions
	addiu	$sp, $sp, -80
	sw	$ra, 76($sp)
	sw	$fp, 72($sp)
	sw	$s7, 68($sp)
	sw	$s6, 64($sp)
	sw	$s5, 60($sp)
	sw	$s4, 56($sp)
	sw	$s3, 52($sp)
	sw	$s2, 48($sp)
	sw	$s1, 44($sp)
	sw	$s0, 40($sp)
	sw	$a0, 80($sp)
	la	$s0, rt.heap
	lw	$v0, 28($s0)
	sw	$v0, 24($sp)
	sw	$zero, rt.heap+28
	sw	$zero, rt.nursery+4
	li	$a2, 888
	move	$a1, $zero
	la	$a0, rt.size_classes
	jal	rt.memset
	lw	$s1, 4($s0)
	lw	$v0, 8($s0)
	subu	$s1, $s1, $v0
	sll	$s1, $s1, 11
	lw	$s5, 32($s0)
	lw	$v0, 36($s0)
	sw	$v0, 28($sp)
	lw	$s3, 40($s0)
	lw	$v0, 44($s0)
	sw	$v0, 32($sp)
	lw	$v1, 16($s0)
	addiu	$s2, $v1, -1
	li	$s6, 6
	li	$s7, 5
	li	$fp, 2048
rt.L310:
	li	$v0, -1
	bne	$s2, $v0, rt.L315
	li	$a0, 1
	jal	rt.trace_heap
	li	$a2, 888
	move	$a1, $zero
	la	$a0, rt.size_classes
	jal	rt.memset
	sw	$zero, rt.pace+8
	lw	$t6, 16($s0)
	addiu	$t6, $t6, -1
	li	$t7, -1
	li	$t8, 6
	li	$t9, 3
	li	$s1, 4
rt.L316:
	lw	$t5, 36($s0)
	la	$s2, rt.pace
	lw	$s3, 8($s2)
	lw	$s4, 32($s0)
	bne	$t6, $t7, rt.L326
	lw	$v0, 24($sp)
	sw	$v0, 28($s0)
	sw	$zero, rt.pace+12
	lw	$v0, rt.traced+8
	sll	$v0, $v0, 1
	addu	$v0, $v0, $s3
	li	$v1, 524288
	sltu	$a0, $v0, $v1
	movn	$v0, $v1, $a0
	sw	$v0, 16($s2)
	jal	rt.set_budget
	lw	$v1, 4($s2)
	sll	$v1, $v1, 1
	lw	$v0, 16($s2)
	addu	$v1, $v1, $v0
	srl	$v1, $v1, 11
	lw	$v0, 20($s0)
	lw	$a0, 16($s0)
rt.L327:
	sltu	$a1, $v0, $a0
	beq	$a1, $zero, rt.L309
	bne	$v1, $zero, rt.L329
rt.L338:
	sltu	$v1, $v0, $a0
	bne	$v1, $zero, rt.L331
rt.L309:
	lw	$ra, 76($sp)
	lw	$fp, 72($sp)
	lw	$s7, 68($sp)
	lw	$s6, 64($sp)
	lw	$s5, 60($sp)
	lw	$s4, 56($sp)
	lw	$s3, 52($sp)
	lw	$s2, 48($sp)
	lw	$s1, 44($sp)
	lw	$s0, 40($sp)
	addiu	$sp, $sp, 80
	jr	$ra
rt.L315:
	addu	$v0, $s5, $s2
	lbu	$t5, 0($v0)
	beq	$t5, $zero, rt.L311
	beq	$t5, $s6, rt.L311
	sll	$s4, $s2, 6
	beq	$t5, $s7, rt.L312
	move	$a0, $s2
	jal	rt.occupancy
	xori	$t5, $t5, 0x4
	lw	$a0, 80($sp)
	movn	$a0, $fp, $t5
	sltu	$a1, $a0, $s1
	movz	$a0, $s1, $a1
	sll	$a1, $s2, 5
	lw	$v1, 28($sp)
	addu	$a1, $v1, $a1
	sltu	$a0, $a0, $v0
	xori	$a2, $a0, 0x1
	sb	$a2, 29($a1)
	bne	$a0, $zero, rt.L314
	subu	$s1, $s1, $v0
rt.L314:
	li	$a2, 64
	addu	$a1, $s3, $s4
	lw	$v0, 32($sp)
	addu	$a0, $v0, $s4
	jal	rt.memcpy
rt.L312:
	li	$a2, 64
	move	$a1, $zero
	addu	$a0, $s3, $s4
	jal	rt.memset
rt.L311:
	addiu	$s2, $s2, -1
	b	rt.L310
rt.L326:
	addu	$s4, $s4, $t6
	lbu	$v0, 0($s4)
	beq	$v0, $zero, rt.L318
	beq	$v0, $t8, rt.L318
	sll	$v0, $t6, 5
	addu	$t5, $t5, $v0
	move	$a0, $t6
	jal	rt.occupancy
	addu	$s3, $s3, $v0
	sw	$s3, 8($s2)
	sb	$zero, 29($t5)
	bne	$v0, $zero, rt.L320
	move	$a0, $t6
	jal	rt.free_block
rt.L318:
	addiu	$t6, $t6, -1
	b	rt.L316
rt.L320:
	lbu	$v1, 0($s4)
	bne	$v1, $t9, rt.L340
	move	$a1, $zero
	move	$t3, $zero
	li	$t4, 1
	b	rt.L321
rt.L323:
	lw	$a1, 16($sp)
	move	$a0, $t6
	jal	rt.object_at
	sw	$t4, 0($v0)
	sll	$v0, $a3, 2
	addu	$t3, $t3, $v0
	addu	$a1, $a1, $a3
rt.L321:
	sw	$a1, 16($sp)
	addiu	$a1, $sp, 16
	move	$a0, $t6
	jal	rt.find_hole
	move	$a3, $v0
	bne	$v0, $zero, rt.L323
	sltiu	$v0, $t3, 512
	bne	$v0, $zero, rt.L318
	sh	$t3, 24($t5)
	la	$v0, rt.nursery
	lw	$v1, 4($v0)
	sw	$v1, 0($t5)
	sw	$t5, 4($v0)
	b	rt.L318
rt.L340:
	bne	$v1, $s1, rt.L318
	lhu	$v1, 20($t5)
	lhu	$a0, 22($t5)
	sll	$a1, $v1, 2
	addu	$a0, $a0, $a1
	addu	$v0, $a0, $v0
	sltiu	$v0, $v0, 2049
	beq	$v0, $zero, rt.L318
	sltiu	$a0, $v1, 17
	la	$v0, rt.size_classes
	beq	$a0, $zero, rt.L324
rt.L342:
	li	$a0, 24
	mul	$a1, $v1, $a0
	addu	$v0, $a1, $v0
	lw	$v1, 20($v0)
	sw	$v1, 0($t5)
	sw	$t5, 20($v0)
	b	rt.L318
rt.L324:
	addiu	$v1, $v1, -1
	clz	$a1, $v1
	li	$a0, 29
	subu	$a0, $a0, $a1
	srlv	$v1, $v1, $a0
	addiu	$v1, $v1, 1
	li	$a0, 30
	subu	$a0, $a0, $a1
	sll	$a0, $a0, 2
	addu	$v1, $v1, $a0
	b	rt.L342
rt.L329:
	addu	$a1, $s4, $v0
	lbu	$a1, 0($a1)
	sltiu	$a1, $a1, 1
	subu	$v1, $v1, $a1
	addiu	$v0, $v0, 1
	b	rt.L327
rt.L331:
	move	$v1, $v0
	addiu	$v0, $v0, 1
	beq	$v1, $a0, rt.L338
	addu	$v1, $s4, $v1
	lbu	$v1, 0($v1)
	bne	$v1, $zero, rt.L338
	sll	$v1, $v0, 5
	addu	$v1, $t5, $v1
	lbu	$v1, -6($v1)
	bne	$v1, $zero, rt.L331
	b	rt.L338

rt.allocate_slowly:	# 149 instructions
	addiu	$sp, $sp, -56
	sw	$ra, 52($sp)
	sw	$fp, 48($sp)
	sw	$s7, 44($sp)
	sw	$s6, 40($sp)
	sw	$s5, 36($sp)
	sw	$s4, 32($sp)
	sw	$s3, 28($sp)
	sw	$s2, 24($sp)
	sw	$s1, 20($sp)
	sw	$s0, 16($sp)
	move	$s0, $a0
	move	$s1, $a1
	la	$s7, rt.heap
	lw	$v0, 0($s7)
	bne	$v0, $zero, rt.L344
	lw	$v0, rt.program
	lw	$v1, 12($v0)
	li	$v0, 9
	move	$a0, $zero
	move	$a1, $zero
	move	$a2, $zero
	syscall
	bne	$v0, $zero, rt.L345
rt.L347:
	jal	rt.out_of_memory
rt.L345:
	srl	$a0, $v1, 9
	li	$a2, 1048576
	addiu	$a1, $a2, 1
	sltu	$a1, $a0, $a1
	movz	$a0, $a2, $a1
	sltiu	$a2, $a0, 17
	li	$a1, 16
	movn	$a1, $a0, $a2
	sll	$a1, $a1, 2
	addu	$a1, $v0, $a1
	la	$a2, rt.grey
	sw	$a1, 4($a2)
	sw	$a1, 0($a2)
	sll	$a0, $a0, 2
	addu	$v0, $v0, $a0
	sw	$v0, 8($a2)
	subu	$v1, $v1, $a0
	sltiu	$a0, $v1, 2053
	move	$a1, $zero
	bne	$a0, $zero, rt.L346
	addiu	$v1, $v1, -2052
	li	$a0, 2209
	divu	$zero, $v1, $a0
	mflo	$a1
rt.L346:
	sw	$v0, 32($s7)
	addiu	$v1, $a1, 3
	li	$a0, -4
	and	$v1, $v1, $a0
	addu	$v0, $v0, $v1
	sw	$v0, 36($s7)
	sll	$v1, $a1, 5
	addu	$v0, $v0, $v1
	sw	$v0, 40($s7)
	sll	$v1, $a1, 6
	addu	$v0, $v0, $v1
	sw	$v0, 44($s7)
	addu	$a0, $v0, $v1
	addiu	$v0, $a0, 2047
	li	$v1, -2048
	and	$v0, $v0, $v1
	sw	$v0, 0($s7)
	sw	$a1, 4($s7)
	srl	$a1, $a1, 5
	sw	$a1, 28($s7)
	jal	rt.platform_commit
	jal	rt.set_budget
rt.L344:
	srl	$s4, $s0, 11
	lw	$v0, 4($s7)
	sltu	$v0, $s4, $v0
	beq	$v0, $zero, rt.L347
	li	$a2, 1
	move	$a1, $s1
	move	$a0, $s0
	jal	rt.try_allocate
	bne	$v0, $zero, rt.L343
	jal	rt.collect_minor
	la	$s3, rt.pace
	lw	$v0, 12($s3)
	addu	$v0, $s0, $v0
	lw	$v1, 16($s3)
	sltu	$v0, $v1, $v0
	beq	$v0, $zero, rt.L349
	li	$a0, 512
	jal	rt.collect_full
rt.L349:
	move	$a2, $zero
	move	$a1, $s1
	move	$a0, $s0
	jal	rt.try_allocate
	bne	$v0, $zero, rt.L343
	move	$s2, $zero
	li	$s5, 512
	li	$s6, 1536
rt.L354:
	jal	rt.collect_minor
	lw	$fp, 8($s7)
	move	$a0, $s6
	movz	$a0, $s5, $s2
	jal	rt.collect_full
	lw	$a1, 28($s7)
	lw	$v0, 8($s3)
	srl	$v0, $v0, 11
	sll	$v1, $a1, 1
	addu	$v0, $v0, $v1
	addu	$v0, $v0, $s4
	lw	$v1, 4($s7)
	sltu	$v0, $v1, $v0
	bne	$v0, $zero, rt.L347
	beq	$s2, $zero, rt.L351
	lw	$v0, 8($s7)
	sltu	$fp, $v0, $fp
	beq	$fp, $zero, rt.L352
rt.L351:
	jal	rt.available_blocks
	sltu	$a1, $a1, $v0
	beq	$a1, $zero, rt.L353
	move	$a2, $zero
	move	$a1, $s1
	move	$a0, $s0
	jal	rt.try_allocate
	beq	$v0, $zero, rt.L353
rt.L343:
	lw	$ra, 52($sp)
	lw	$fp, 48($sp)
	lw	$s7, 44($sp)
	lw	$s6, 40($sp)
	lw	$s5, 36($sp)
	lw	$s4, 32($sp)
	lw	$s3, 28($sp)
	lw	$s2, 24($sp)
	lw	$s1, 20($sp)
	lw	$s0, 16($sp)
	addiu	$sp, $sp, 56
	jr	$ra
rt.L352:
	move	$a2, $zero
	move	$a1, $s1
	move	$a0, $s0
	jal	rt.try_allocate
	beq	$v0, $zero, rt.L347
	b	rt.L343
rt.L353:
	addiu	$s2, $s2, 1
	b	rt.L354

rt.allocate:	# 13 instructions
	sltiu	$v0, $a0, 1025
	beq	$v0, $zero, rt.L362
	la	$a2, tiger_state
	lw	$v0, 0($a2)
	lw	$v1, 4($a2)
	subu	$v1, $v1, $v0
	sltu	$v1, $v1, $a0
	beq	$v1, $zero, rt.L365
rt.L362:
	j	rt.allocate_slowly
rt.L365:
	addu	$a0, $v0, $a0
	sw	$a0, 0($a2)
	jr	$ra

rt.new_array:	# 43 instructions
	addiu	$sp, $sp, -40
	sw	$ra, 36($sp)
	sw	$s3, 32($sp)
	sw	$s2, 28($sp)
	sw	$s1, 24($sp)
	sw	$s0, 20($sp)
	li	$v0, 2147418112
	ori	$v0, $v0, 0xffff
	divu	$zero, $v0, $a2
	mflo	$v0
	sltu	$v0, $v0, $a1
	beq	$v0, $zero, rt.L367
	jal	rt.out_of_memory
rt.L367:
	move	$s3, $a0
	move	$s2, $a1
	move	$s1, $a3
	mul	$s0, $a1, $a2
	addiu	$s0, $s0, 11
	li	$v0, -4
	and	$s0, $s0, $v0
	sltiu	$a1, $a3, 1
	move	$a0, $s0
	jal	rt.allocate
	bne	$s1, $zero, rt.L369
	sltiu	$v1, $s0, 1025
	bne	$v1, $zero, rt.L369
rt.L371:
	sw	$s3, 0($v0)
	sw	$s2, 4($v0)
	lw	$ra, 36($sp)
	lw	$s3, 32($sp)
	lw	$s2, 28($sp)
	lw	$s1, 24($sp)
	lw	$s0, 20($sp)
	addiu	$sp, $sp, 40
	jr	$ra
rt.L370:
	addiu	$s0, $s0, -8
	addu	$v1, $v0, $s0
	sw	$s1, 0($v1)
	sw	$s1, 4($v1)
rt.L369:
	sltiu	$v1, $s0, 9
	beq	$v1, $zero, rt.L370
	b	rt.L371

rt.new_string:	# 18 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	sw	$s0, 16($sp)
	bgez	$a0, rt.L375
	jal	rt.out_of_memory
rt.L375:
	move	$s0, $a0
	addiu	$a0, $a0, 11
	move	$a1, $zero
	li	$v0, -4
	and	$a0, $a0, $v0
	jal	rt.allocate
	sw	$zero, 0($v0)
	sw	$s0, 4($v0)
	lw	$ra, 20($sp)
	lw	$s0, 16($sp)
	addiu	$sp, $sp, 24
	jr	$ra

rt.concat_slowly:	# 29 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sw	$s2, 24($sp)
	sw	$s1, 20($sp)
	sw	$s0, 16($sp)
	move	$s0, $a0
	move	$s1, $a1
	lw	$a0, 4($a0)
	lw	$v0, 4($a1)
	addu	$a0, $a0, $v0
	jal	rt.new_string
	move	$s2, $v0
	addiu	$a0, $v0, 8
	lw	$a2, 4($s0)
	addiu	$a1, $s0, 8
	jal	rt.memcpy
	move	$a0, $v0
	lw	$v0, 4($s0)
	lw	$a2, 4($s1)
	addiu	$a1, $s1, 8
	addu	$a0, $a0, $v0
	jal	rt.memcpy
	move	$v0, $s2
	lw	$ra, 28($sp)
	lw	$s2, 24($sp)
	lw	$s1, 20($sp)
	lw	$s0, 16($sp)
	addiu	$sp, $sp, 32
	jr	$ra

rt.string_from:	# 32 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sw	$s2, 24($sp)
	sw	$s1, 20($sp)
	sw	$s0, 16($sp)
	move	$s2, $a0
	move	$s1, $a1
	sltiu	$v0, $a1, 2
	beq	$v0, $zero, rt.L380
	move	$v0, $zero
	beq	$a1, $zero, rt.L381
	lbu	$v0, 0($a0)
	addiu	$v0, $v0, 1
rt.L381:
	sll	$v0, $v0, 4
	la	$s0, tiger_chars
	addu	$s0, $s0, $v0
rt.L379:
	move	$v0, $s0
	lw	$ra, 28($sp)
	lw	$s2, 24($sp)
	lw	$s1, 20($sp)
	lw	$s0, 16($sp)
	addiu	$sp, $sp, 32
	jr	$ra
rt.L380:
	move	$a0, $a1
	jal	rt.new_string
	move	$s0, $v0
	move	$a2, $s1
	move	$a1, $s2
	addiu	$a0, $v0, 8
	jal	rt.memcpy
	b	rt.L379

rt.line_without_end:	# 14 instructions
	beq	$a1, $zero, rt.L387
	addu	$v1, $a0, $a1
	lbu	$a2, -1($v1)
	li	$v0, 10
	bne	$a2, $v0, rt.L387
	li	$a2, 1
	li	$v0, 1
	beq	$a1, $a2, rt.L388
	lbu	$v1, -2($v1)
	xori	$v1, $v1, 0xd
	li	$v0, 2
	movn	$v0, $a2, $v1
rt.L388:
	subu	$a1, $a1, $v0
rt.L387:
	j	rt.string_from

tiger_flush:	# 1 instructions
	jr	$ra

tiger_print:	# 3 instructions
	lw	$a1, 4($a0)
	addiu	$a0, $a0, 8
	j	rt.print_slowly

tiger_put_byte:	# 12 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sb	$zero, 17($sp)
	sb	$zero, 18($sp)
	sb	$zero, 19($sp)
	sb	$a0, 16($sp)
	li	$a1, 1
	addiu	$a0, $sp, 16
	jal	rt.print_slowly
	lw	$ra, 28($sp)
	addiu	$sp, $sp, 32
	jr	$ra

tiger_print_int:	# 1 instructions
	j	rt.print_int_slowly

rt.LC7:	# 32 bytes
	.asciiz	"cannot write to standard error"
	.space	1

tiger_print_err:	# 13 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	lw	$a2, 4($a0)
	addiu	$a1, $a0, 8
	li	$a0, 2
	jal	rt.write_all
	bne	$v0, $zero, rt.L399
	la	$a0, rt.LC7
	jal	rt.fail
rt.L399:
	lw	$ra, 20($sp)
	addiu	$sp, $sp, 24
	jr	$ra

rt.LC8:	# 12 bytes
	.asciiz	"nil record"
	.space	1

tiger_nil_error:	# 7 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sw	$zero, 16($sp)
	move	$a3, $zero
	la	$a2, rt.LC8
	jal	rt.fail_at

rt.LC9:	# 56 bytes
	.asciiz	"index out of bounds: the index is % but the length is %"

tiger_index_error:	# 7 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sw	$a3, 16($sp)
	move	$a3, $a2
	la	$a2, rt.LC9
	jal	rt.fail_at

rt.LC10:	# 24 bytes
	.asciiz	"negative array size: %"
	.space	1

tiger_size_error:	# 7 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sw	$zero, 16($sp)
	move	$a3, $a2
	la	$a2, rt.LC10
	jal	rt.fail_at

rt.LC11:	# 20 bytes
	.asciiz	"division by zero"
	.space	3

tiger_division_error:	# 7 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sw	$zero, 16($sp)
	move	$a3, $zero
	la	$a2, rt.LC11
	jal	rt.fail_at

rt.LC12:	# 20 bytes
	.asciiz	"chr out of range: %"

tiger_chr_error:	# 7 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sw	$zero, 16($sp)
	move	$a3, $a2
	la	$a2, rt.LC12
	jal	rt.fail_at

rt.LC13:	# 24 bytes
	.asciiz	"substring out of range"
	.space	1

tiger_substring_error:	# 7 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sw	$zero, 16($sp)
	move	$a3, $zero
	la	$a2, rt.LC13
	jal	rt.fail_at

rt.LC14:	# 16 bytes
	.asciiz	"stack overflow"
	.space	1

tiger_stack_error:	# 5 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	la	$a0, rt.LC14
	jal	rt.fail

tiger_shortest:	# 19 instructions
	move	$v0, $zero
	bltz	$a1, rt.L416
	slt	$v1, $a2, $a1
	bne	$v1, $zero, rt.L416
	lw	$v1, 4($a0)
	slt	$v1, $a2, $v1
	beq	$v1, $zero, rt.L416
	li	$v0, 2147418112
	ori	$v0, $v0, 0xffff
rt.L418:
	sll	$v1, $a1, 2
	addu	$v1, $a0, $v1
	lw	$v1, 8($v1)
	lw	$v1, 4($v1)
	slt	$a3, $v1, $v0
	movn	$v0, $v1, $a3
	addiu	$a1, $a1, 1
	slt	$v1, $a2, $a1
	beq	$v1, $zero, rt.L418
rt.L416:
	jr	$ra

tiger_remember:	# 62 instructions
	addiu	$sp, $sp, -40
	sw	$ra, 36($sp)
	move	$t0, $a0
	move	$t1, $a1
	move	$a1, $a0
	addiu	$a0, $sp, 16
	jal	rt.layout_of
	lw	$v0, 24($sp)
	lw	$v1, 20($sp)
	subu	$v0, $v0, $v1
	sltiu	$v1, $v0, 61
	bne	$v1, $zero, rt.L424
	la	$a3, rt.grey
	lw	$a2, 4($a3)
	lw	$v1, 8($a3)
	sltu	$v1, $a2, $v1
	beq	$v1, $zero, rt.L424
	la	$a1, rt.heap
	lw	$t2, 0($a1)
	subu	$a0, $t0, $t2
	srl	$a0, $a0, 11
	sll	$a0, $a0, 5
	lw	$v1, 36($a1)
	addu	$v1, $v1, $a0
	lw	$a0, 12($v1)
	addiu	$t3, $a0, 1
	sw	$t3, 12($v1)
	sra	$v0, $v0, 2
	srl	$v0, $v0, 4
	sltu	$a0, $a0, $v0
	beq	$a0, $zero, rt.L425
	lw	$v0, 0($t1)
	subu	$v0, $v0, $t2
	srl	$v0, $v0, 11
	lw	$v1, 4($a1)
	sltu	$v1, $v0, $v1
	beq	$v1, $zero, rt.L423
	lw	$v1, 32($a1)
	addu	$v0, $v1, $v0
	lbu	$v0, 0($v0)
	addiu	$v0, $v0, -1
	sltiu	$v0, $v0, 2
	beq	$v0, $zero, rt.L423
	addiu	$v0, $a2, 4
	sw	$v0, 4($a3)
	addiu	$t1, $t1, 1
	sw	$t1, 0($a2)
rt.L423:
	lw	$ra, 36($sp)
	addiu	$sp, $sp, 40
	jr	$ra
rt.L425:
	sw	$zero, 12($v1)
rt.L424:
	lw	$v0, 0($t0)
	li	$v1, -3
	and	$v0, $v0, $v1
	sw	$v0, 0($t0)
	move	$a0, $t0
	lw	$ra, 36($sp)
	addiu	$sp, $sp, 40
	j	rt.push_grey

tiger_allocate:	# 2 instructions
	move	$a1, $zero
	j	rt.allocate

tiger_new_bytes:	# 8 instructions
	andi	$a3, $a1, 0x00ff
	li	$v0, 16842752
	addiu	$v0, $v0, 257
	mul	$a3, $a3, $v0
	li	$a2, 1
	move	$a1, $a0
	move	$a0, $zero
	j	rt.new_array

tiger_new_ints:	# 5 instructions
	move	$a3, $a1
	li	$a2, 4
	move	$a1, $a0
	li	$a0, 262144
	j	rt.new_array

tiger_new_pointers:	# 13 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	sw	$s0, 16($sp)
	move	$s0, $a1
	move	$a3, $a1
	li	$a2, 4
	move	$a1, $a0
	li	$a0, 524288
	jal	rt.new_array
	lw	$ra, 20($sp)
	lw	$s0, 16($sp)
	addiu	$sp, $sp, 24
	jr	$ra

tiger_concat:	# 56 instructions
	addiu	$sp, $sp, -40
	sw	$ra, 36($sp)
	sw	$s3, 32($sp)
	sw	$s2, 28($sp)
	sw	$s1, 24($sp)
	sw	$s0, 20($sp)
	lw	$s2, 4($a0)
	beq	$s2, $zero, rt.L435
	move	$s1, $a0
	lw	$a2, 4($a1)
	beq	$a2, $zero, rt.L438
	addu	$s3, $s2, $a2
	sltiu	$v0, $s3, 512
	beq	$v0, $zero, rt.L436
	addiu	$v0, $s3, 11
	li	$v1, -4
	and	$v0, $v0, $v1
	la	$a0, tiger_state
	lw	$s0, 0($a0)
	lw	$v1, 4($a0)
	subu	$v1, $v1, $s0
	sltu	$v1, $v1, $v0
	beq	$v1, $zero, rt.L437
rt.L436:
	move	$a0, $s1
	lw	$ra, 36($sp)
	lw	$s3, 32($sp)
	lw	$s2, 28($sp)
	lw	$s1, 24($sp)
	lw	$s0, 20($sp)
	addiu	$sp, $sp, 40
	j	rt.concat_slowly
rt.L437:
	addu	$v0, $s0, $v0
	sw	$v0, 0($a0)
	addiu	$a0, $s2, 8
	addiu	$a1, $a1, 8
	addu	$a0, $s0, $a0
	jal	rt.copy_reaching_back
	move	$a2, $s2
	addiu	$a1, $s1, 8
	addiu	$a0, $s0, 8
	jal	rt.copy_reaching_back
	sw	$zero, 0($s0)
	sw	$s3, 4($s0)
	move	$a1, $s0
rt.L435:
	move	$v0, $a1
	lw	$ra, 36($sp)
	lw	$s3, 32($sp)
	lw	$s2, 28($sp)
	lw	$s1, 24($sp)
	lw	$s0, 20($sp)
	addiu	$sp, $sp, 40
	jr	$ra
rt.L438:
	move	$a1, $a0
	b	rt.L435

tiger_substring:	# 53 instructions
	addiu	$sp, $sp, -32
	sw	$ra, 28($sp)
	sw	$s1, 24($sp)
	sw	$s0, 20($sp)
	move	$s0, $a0
	move	$s1, $a2
	addiu	$a0, $a0, 8
	addu	$a0, $a0, $a1
	sltiu	$v0, $a2, 2
	beq	$v0, $zero, rt.L444
	move	$v0, $zero
	beq	$a2, $zero, rt.L445
	lbu	$v0, 0($a0)
	addiu	$v0, $v0, 1
rt.L445:
	sll	$v0, $v0, 4
	la	$s0, tiger_chars
	addu	$s0, $s0, $v0
rt.L446:
	move	$v0, $s0
	lw	$ra, 28($sp)
	lw	$s1, 24($sp)
	lw	$s0, 20($sp)
	addiu	$sp, $sp, 32
	jr	$ra
rt.L444:
	lw	$v0, 4($s0)
	beq	$v0, $a2, rt.L446
	sltiu	$v0, $a2, 512
	beq	$v0, $zero, rt.L447
	addiu	$v0, $a2, 11
	li	$v1, -4
	and	$v0, $v0, $v1
	la	$a1, tiger_state
	lw	$s0, 0($a1)
	lw	$v1, 4($a1)
	subu	$v1, $v1, $s0
	sltu	$v1, $v1, $v0
	beq	$v1, $zero, rt.L448
rt.L447:
	move	$a1, $s1
	lw	$ra, 28($sp)
	lw	$s1, 24($sp)
	lw	$s0, 20($sp)
	addiu	$sp, $sp, 32
	j	rt.string_from
rt.L448:
	addu	$v0, $s0, $v0
	sw	$v0, 0($a1)
	move	$a1, $a0
	addiu	$a0, $s0, 8
	jal	rt.copy_reaching_back
	sw	$zero, 0($s0)
	sw	$s1, 4($s0)
	b	rt.L446

tiger_string_equal:	# 64 instructions
	li	$v0, 1
	beq	$a0, $a1, rt.L460
	addiu	$sp, $sp, -56
	sw	$ra, 52($sp)
	sw	$s5, 48($sp)
	sw	$s4, 44($sp)
	sw	$s3, 40($sp)
	sw	$s2, 36($sp)
	sw	$s1, 32($sp)
	sw	$s0, 28($sp)
	move	$s1, $a0
	move	$s0, $a1
	lw	$s3, 4($a0)
	lw	$v0, 4($a1)
	beq	$s3, $v0, rt.L454
rt.L456:
	move	$v0, $zero
rt.L452:
	lw	$ra, 52($sp)
	lw	$s5, 48($sp)
	lw	$s4, 44($sp)
	lw	$s3, 40($sp)
	lw	$s2, 36($sp)
	lw	$s1, 32($sp)
	lw	$s0, 28($sp)
	addiu	$sp, $sp, 56
	jr	$ra
rt.L454:
	move	$s2, $zero
rt.L455:
	addiu	$s2, $s2, 8
	sltu	$v0, $s2, $s3
	bne	$v0, $zero, rt.L457
	addiu	$s4, $s3, -8
	li	$a2, 8
	addu	$a1, $s1, $s3
	addiu	$a0, $sp, 16
	jal	rt.memcpy
	lw	$s2, 16($sp)
	lw	$s1, 20($sp)
	addiu	$a1, $s0, 8
	li	$a2, 8
	addu	$a1, $a1, $s4
	addiu	$a0, $sp, 16
	jal	rt.memcpy
	lw	$v0, 16($sp)
	xor	$v0, $v0, $s2
	lw	$v1, 20($sp)
	xor	$v1, $v1, $s1
	or	$v0, $v0, $v1
	sltiu	$v0, $v0, 1
	b	rt.L452
rt.L457:
	li	$a2, 8
	addu	$a1, $s1, $s2
	addiu	$a0, $sp, 16
	jal	rt.memcpy
	lw	$s5, 16($sp)
	lw	$s4, 20($sp)
	li	$a2, 8
	addu	$a1, $s0, $s2
	addiu	$a0, $sp, 16
	jal	rt.memcpy
	lw	$v1, 16($sp)
	lw	$v0, 20($sp)
	bne	$v1, $s5, rt.L456
	beq	$v0, $s4, rt.L455
	b	rt.L456
rt.L460:
	jr	$ra

tiger_string_compare:	# 39 instructions
	lw	$a3, 4($a0)
	lw	$t0, 4($a1)
	sltu	$v0, $t0, $a3
	move	$t1, $t0
	movz	$t1, $a3, $v0
	li	$v0, 8
rt.L464:
	addiu	$t2, $v0, -8
	sltu	$v1, $t2, $t1
	bne	$v1, $zero, rt.L467
rt.L465:
	slt	$v0, $t0, $a3
	slt	$a3, $a3, $t0
	subu	$v0, $v0, $a3
	jr	$ra
rt.L467:
	addu	$v1, $a0, $v0
	lw	$v1, 0($v1)
	addiu	$v0, $v0, 4
	addu	$a2, $a1, $v0
	lw	$a2, -4($a2)
	beq	$v1, $a2, rt.L464
	xor	$v1, $v1, $a2
	subu	$v0, $zero, $v1
	and	$v1, $v1, $v0
	clz	$a2, $v1
	li	$v1, 31
	subu	$v1, $v1, $a2
	srl	$v1, $v1, 3
	addu	$v1, $v1, $t2
	sltu	$t1, $v1, $t1
	beq	$t1, $zero, rt.L465
	addu	$a0, $a0, $v1
	addu	$a1, $a1, $v1
	lbu	$v1, 8($a0)
	lbu	$v0, 8($a1)
	sltu	$v1, $v1, $v0
	li	$v0, 1
	li	$a0, -1
	movn	$v0, $a0, $v1
	jr	$ra

tiger_get_byte:	# 16 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	jal	rt.fill_input
	move	$v1, $v0
	li	$v0, -1
	beq	$v1, $zero, rt.L470
	la	$v1, tiger_state
	lw	$v0, 16($v1)
	addiu	$a0, $v0, 1
	sw	$a0, 16($v1)
	lbu	$v0, 0($v0)
rt.L470:
	lw	$ra, 20($sp)
	addiu	$sp, $sp, 24
	jr	$ra

tiger_getline:	# 78 instructions
	addiu	$sp, $sp, -64
	sw	$ra, 60($sp)
	sw	$fp, 56($sp)
	sw	$s7, 52($sp)
	sw	$s6, 48($sp)
	sw	$s5, 44($sp)
	sw	$s4, 40($sp)
	sw	$s3, 36($sp)
	sw	$s2, 32($sp)
	sw	$s1, 28($sp)
	sw	$s0, 24($sp)
	move	$s2, $zero
	move	$s1, $zero
	la	$s3, rt.input_buffer
	la	$s4, tiger_state
	li	$s5, 10
	li	$s6, 2147418112
	ori	$s6, $s6, 0xffff
rt.L476:
	jal	rt.fill_input
	bne	$v0, $zero, rt.L482
	move	$s0, $s1
rt.L481:
	move	$a1, $s0
	move	$a0, $s3
	b	rt.L485
rt.L482:
	lw	$fp, 16($s4)
	lw	$a0, 20($s4)
	move	$v1, $fp
rt.L478:
	sltu	$v0, $v1, $a0
	beq	$v0, $zero, rt.L477
	addiu	$v1, $v1, 1
	lbu	$v0, -1($v1)
	bne	$v0, $s5, rt.L478
rt.L477:
	sw	$v1, 16($s4)
	subu	$a3, $v1, $fp
	lbu	$s7, -1($v1)
	bne	$s7, $s5, rt.L479
	bne	$s1, $zero, rt.L479
	move	$a1, $a3
	move	$a0, $fp
rt.L485:
	lw	$ra, 60($sp)
	lw	$fp, 56($sp)
	lw	$s7, 52($sp)
	lw	$s6, 48($sp)
	lw	$s5, 44($sp)
	lw	$s4, 40($sp)
	lw	$s3, 36($sp)
	lw	$s2, 32($sp)
	lw	$s1, 28($sp)
	lw	$s0, 24($sp)
	addiu	$sp, $sp, 64
	j	rt.line_without_end
rt.L479:
	addu	$s0, $s1, $a3
	sltu	$v0, $s2, $s0
	beq	$v0, $zero, rt.L480
	sw	$a3, 16($sp)
	sll	$a0, $s2, 1
	li	$v0, -2147483648
	sltu	$v0, $a0, $v0
	movz	$a0, $s6, $v0
	sltu	$v0, $a0, $s0
	movn	$a0, $s0, $v0
	move	$s2, $a0
	jal	rt.new_string
	move	$a2, $s1
	move	$a1, $s3
	addiu	$a0, $v0, 8
	jal	rt.memcpy
	move	$s3, $v0
	lw	$a3, 16($sp)
rt.L480:
	move	$a2, $a3
	move	$a1, $fp
	addu	$a0, $s3, $s1
	jal	rt.memcpy
	beq	$s7, $s5, rt.L481
	move	$s1, $s0
	b	rt.L476

tiger_exit:	# 4 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	andi	$a0, $a0, 0x00ff
	jal	rt.platform_exit

rt.memcpy:	# 24 instructions
	move	$v0, $a0
	addu	$t1, $a0, $a2
	li	$v1, -4
	and	$a2, $a2, $v1
	addu	$a3, $a0, $a2
	move	$a0, $a1
	move	$v1, $v0
rt.L489:
	bne	$v1, $a3, rt.L490
	addu	$a1, $a1, $a2
rt.L491:
	bne	$a3, $t1, rt.L492
	jr	$ra
rt.L490:
	lwl	$t0, 3($a0)
	lwr	$t0, 0($a0)
	swl	$t0, 3($v1)
	swr	$t0, 0($v1)
	addiu	$v1, $v1, 4
	addiu	$a0, $a0, 4
	b	rt.L489
rt.L492:
	addiu	$a1, $a1, 1
	addiu	$a3, $a3, 1
	lbu	$v1, -1($a1)
	sb	$v1, -1($a3)
	b	rt.L491

rt.memset:	# 11 instructions
	move	$v0, $a0
	li	$v1, -4
	and	$a2, $a2, $v1
	addu	$a2, $a0, $a2
	move	$v1, $a0
rt.L494:
	bne	$v1, $a2, rt.L495
	jr	$ra
rt.L495:
	sw	$a1, 0($v1)
	addiu	$v1, $v1, 4
	b	rt.L494

tiger_start:	# 30 instructions
	addiu	$sp, $sp, -24
	sw	$ra, 20($sp)
	li	$v0, 2147221504
	sw	$zero, 4($v0)
	la	$v1, tiger_program
	sw	$v1, rt.program
	addiu	$v0, $sp, 24
	sw	$v0, rt.stack_base
	sb	$zero, rt.output
	la	$a0, tiger_state
	la	$v0, rt.output+1
	sw	$v0, 8($a0)
	la	$v0, rt.output+257
	sw	$v0, 12($a0)
	lw	$a1, 16($v1)
	li	$v0, -2147483648
	addiu	$v0, $v0, 4096
	subu	$v0, $v0, $a1
	sw	$v0, 24($a0)
	lw	$v0, 0($v1)
	jalr	$v0
	move	$a0, $zero
	jal	rt.platform_exit

rt.input_buffer:	# 256 bytes
	.space	256

tiger_chars:	# 4112 bytes
	.word	0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1, 2, 0, 0, 1, 3, 0, 0, 1, 4, 0, 0, 1, 5, 0, 0, 1, 6, 0
	.word	0, 1, 7, 0, 0, 1, 8, 0, 0, 1, 9, 0, 0, 1, 10, 0, 0, 1, 11, 0, 0, 1, 12, 0, 0, 1, 13, 0, 0, 1, 14, 0
	.word	0, 1, 15, 0, 0, 1, 16, 0, 0, 1, 17, 0, 0, 1, 18, 0, 0, 1, 19, 0, 0, 1, 20, 0, 0, 1, 21, 0, 0, 1, 22, 0
	.word	0, 1, 23, 0, 0, 1, 24, 0, 0, 1, 25, 0, 0, 1, 26, 0, 0, 1, 27, 0, 0, 1, 28, 0, 0, 1, 29, 0, 0, 1, 30, 0
	.word	0, 1, 31, 0, 0, 1, 32, 0, 0, 1, 33, 0, 0, 1, 34, 0, 0, 1, 35, 0, 0, 1, 36, 0, 0, 1, 37, 0, 0, 1, 38, 0
	.word	0, 1, 39, 0, 0, 1, 40, 0, 0, 1, 41, 0, 0, 1, 42, 0, 0, 1, 43, 0, 0, 1, 44, 0, 0, 1, 45, 0, 0, 1, 46, 0
	.word	0, 1, 47, 0, 0, 1, 48, 0, 0, 1, 49, 0, 0, 1, 50, 0, 0, 1, 51, 0, 0, 1, 52, 0, 0, 1, 53, 0, 0, 1, 54, 0
	.word	0, 1, 55, 0, 0, 1, 56, 0, 0, 1, 57, 0, 0, 1, 58, 0, 0, 1, 59, 0, 0, 1, 60, 0, 0, 1, 61, 0, 0, 1, 62, 0
	.word	0, 1, 63, 0, 0, 1, 64, 0, 0, 1, 65, 0, 0, 1, 66, 0, 0, 1, 67, 0, 0, 1, 68, 0, 0, 1, 69, 0, 0, 1, 70, 0
	.word	0, 1, 71, 0, 0, 1, 72, 0, 0, 1, 73, 0, 0, 1, 74, 0, 0, 1, 75, 0, 0, 1, 76, 0, 0, 1, 77, 0, 0, 1, 78, 0
	.word	0, 1, 79, 0, 0, 1, 80, 0, 0, 1, 81, 0, 0, 1, 82, 0, 0, 1, 83, 0, 0, 1, 84, 0, 0, 1, 85, 0, 0, 1, 86, 0
	.word	0, 1, 87, 0, 0, 1, 88, 0, 0, 1, 89, 0, 0, 1, 90, 0, 0, 1, 91, 0, 0, 1, 92, 0, 0, 1, 93, 0, 0, 1, 94, 0
	.word	0, 1, 95, 0, 0, 1, 96, 0, 0, 1, 97, 0, 0, 1, 98, 0, 0, 1, 99, 0, 0, 1, 100, 0, 0, 1, 101, 0, 0, 1, 102, 0
	.word	0, 1, 103, 0, 0, 1, 104, 0, 0, 1, 105, 0, 0, 1, 106, 0, 0, 1, 107, 0, 0, 1, 108, 0, 0, 1, 109, 0, 0, 1, 110, 0
	.word	0, 1, 111, 0, 0, 1, 112, 0, 0, 1, 113, 0, 0, 1, 114, 0, 0, 1, 115, 0, 0, 1, 116, 0, 0, 1, 117, 0, 0, 1, 118, 0
	.word	0, 1, 119, 0, 0, 1, 120, 0, 0, 1, 121, 0, 0, 1, 122, 0, 0, 1, 123, 0, 0, 1, 124, 0, 0, 1, 125, 0, 0, 1, 126, 0
	.word	0, 1, 127, 0, 0, 1, 128, 0, 0, 1, 129, 0, 0, 1, 130, 0, 0, 1, 131, 0, 0, 1, 132, 0, 0, 1, 133, 0, 0, 1, 134, 0
	.word	0, 1, 135, 0, 0, 1, 136, 0, 0, 1, 137, 0, 0, 1, 138, 0, 0, 1, 139, 0, 0, 1, 140, 0, 0, 1, 141, 0, 0, 1, 142, 0
	.word	0, 1, 143, 0, 0, 1, 144, 0, 0, 1, 145, 0, 0, 1, 146, 0, 0, 1, 147, 0, 0, 1, 148, 0, 0, 1, 149, 0, 0, 1, 150, 0
	.word	0, 1, 151, 0, 0, 1, 152, 0, 0, 1, 153, 0, 0, 1, 154, 0, 0, 1, 155, 0, 0, 1, 156, 0, 0, 1, 157, 0, 0, 1, 158, 0
	.word	0, 1, 159, 0, 0, 1, 160, 0, 0, 1, 161, 0, 0, 1, 162, 0, 0, 1, 163, 0, 0, 1, 164, 0, 0, 1, 165, 0, 0, 1, 166, 0
	.word	0, 1, 167, 0, 0, 1, 168, 0, 0, 1, 169, 0, 0, 1, 170, 0, 0, 1, 171, 0, 0, 1, 172, 0, 0, 1, 173, 0, 0, 1, 174, 0
	.word	0, 1, 175, 0, 0, 1, 176, 0, 0, 1, 177, 0, 0, 1, 178, 0, 0, 1, 179, 0, 0, 1, 180, 0, 0, 1, 181, 0, 0, 1, 182, 0
	.word	0, 1, 183, 0, 0, 1, 184, 0, 0, 1, 185, 0, 0, 1, 186, 0, 0, 1, 187, 0, 0, 1, 188, 0, 0, 1, 189, 0, 0, 1, 190, 0
	.word	0, 1, 191, 0, 0, 1, 192, 0, 0, 1, 193, 0, 0, 1, 194, 0, 0, 1, 195, 0, 0, 1, 196, 0, 0, 1, 197, 0, 0, 1, 198, 0
	.word	0, 1, 199, 0, 0, 1, 200, 0, 0, 1, 201, 0, 0, 1, 202, 0, 0, 1, 203, 0, 0, 1, 204, 0, 0, 1, 205, 0, 0, 1, 206, 0
	.word	0, 1, 207, 0, 0, 1, 208, 0, 0, 1, 209, 0, 0, 1, 210, 0, 0, 1, 211, 0, 0, 1, 212, 0, 0, 1, 213, 0, 0, 1, 214, 0
	.word	0, 1, 215, 0, 0, 1, 216, 0, 0, 1, 217, 0, 0, 1, 218, 0, 0, 1, 219, 0, 0, 1, 220, 0, 0, 1, 221, 0, 0, 1, 222, 0
	.word	0, 1, 223, 0, 0, 1, 224, 0, 0, 1, 225, 0, 0, 1, 226, 0, 0, 1, 227, 0, 0, 1, 228, 0, 0, 1, 229, 0, 0, 1, 230, 0
	.word	0, 1, 231, 0, 0, 1, 232, 0, 0, 1, 233, 0, 0, 1, 234, 0, 0, 1, 235, 0, 0, 1, 236, 0, 0, 1, 237, 0, 0, 1, 238, 0
	.word	0, 1, 239, 0, 0, 1, 240, 0, 0, 1, 241, 0, 0, 1, 242, 0, 0, 1, 243, 0, 0, 1, 244, 0, 0, 1, 245, 0, 0, 1, 246, 0
	.word	0, 1, 247, 0, 0, 1, 248, 0, 0, 1, 249, 0, 0, 1, 250, 0, 0, 1, 251, 0, 0, 1, 252, 0, 0, 1, 253, 0, 0, 1, 254, 0
	.word	0, 1, 255, 0

rt.pace:	# 20 bytes
	.word	32768, 32768, 0, 0, 524288

rt.traced:	# 12 bytes
	.space	12

rt.grey:	# 16 bytes
	.space	16

rt.nursery:	# 20 bytes
	.space	20

rt.size_classes:	# 888 bytes
	.space	888

rt.heap:	# 48 bytes
	.space	48

rt.output:	# 260 bytes
	.space	260

rt.stack_base:	# 4 bytes
	.space	4

rt.program:	# 4 bytes
	.space	4
