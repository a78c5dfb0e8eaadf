float foam(float height)
{
    return sqrt(height);
}
