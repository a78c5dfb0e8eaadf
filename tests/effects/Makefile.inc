TESTS += %D%/compile.py %D%/listing.py
EXTRA_DIST += \
	%D%/compile.py \
	%D%/examples.py \
	%D%/fx_2_0.fxo \
	%D%/fx_4_0.fxo \
	%D%/fx_5_0.fxo \
	%D%/listing.py \
	%D%/tx_1_0.fxo
