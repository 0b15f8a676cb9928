struct Event { int code; };
class Listener {
public:
    explicit Listener(int priority = 0);
    virtual ~Listener();
    virtual bool heard(const Event &event) = 0;
    virtual Event last() const noexcept;
    virtual void data(const int *values, int count);
    virtual void sealed() final;
protected:
    virtual int weight(double scale);
private:
    virtual void reset() = 0;
};
struct Logger : Listener { bool heard(const Event &) override; };
void add(Listener *listener);
void tell(Listener &listener);
