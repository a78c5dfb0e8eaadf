#define main "RootFlags(0), SRV(t1), DescriptorTable(Sampler(s0, numDescriptors = 2)), StaticSampler(s3)"
